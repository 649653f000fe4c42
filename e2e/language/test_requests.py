"""One message from a new visitor. `{maker}` is this run's brand, so the right listing is ours."""

from decimal import Decimal

import pytest

SEARCHES = [
    ("do you have a {maker} kettle?", "kettle", None),
    ("I'm looking for a {maker} snowboard", "snowboard", None),
    ("{maker} sewing machine", "sewing machine", None),
    ("show me {maker} rugs under 100", "wool rug", 100),
    ("any {maker} telescopes for less than two hundred?", "telescope", 200),
]
ABOUT_LISTINGS = [
    ("I want to buy the {maker} telescope", {"type": "checkout"}, ["telescope"]),
    ("I'll take the {maker} wool rug", {"type": "checkout"}, ["wool rug"]),
    ("offer 100 for the {maker} snowboard", {"type": "offer", "amount": "100.00"}, ["snowboard"]),
    ("does the {maker} telescope come with a tripod?", {"type": "show"}, ["telescope"]),
    ("message the seller of the {maker} kettle", {"type": "message"}, ["kettle"]),
    (
        "compare the {maker} kettle and the {maker} snowboard",
        {"type": "compare"},
        ["kettle", "snowboard"],
    ),
]
OTHERS = [
    ("I want to sell my canoe for 300", {"type": "sell", "title": "canoe", "price": "300.00"}),
    ("help me sell my old trumpet", {"type": "sell", "price": None}),
    ("tell me when a harp under 400 is listed", {"type": "watch", "max_price": "400.00"}),
    ("switch to dark mode", {"type": "theme", "mode": "dark"}),
    ("make the background teal", {"type": "theme", "background": "teal"}),
    (
        'change the logo to "Ada & Co. (est. 1815)"',
        {"type": "text", "slot": "logo", "value": "Ada & Co. (est. 1815)"},
    ),
    ("hide the banner", {"type": "hide", "section": "banner"}),
    ("how do I pay for things?", {"type": "answer", "topic": "payment"}),
    ("can I return something?", {"type": "answer", "topic": "returns"}),
    ("show my orders", {"type": "open", "page": "orders"}),
    ("show my alerts", {"type": "open", "page": "alerts"}),
    ("what is the capital of Peru?", {"type": "none"}),
]


def only_action(answer, wanted):
    """The answer's one action, cut down to the fields that are wanted."""
    (action,) = answer["actions"]
    return {name: action.get(name) for name in wanted}


@pytest.mark.parametrize(("message", "thing", "budget"), SEARCHES)
def test_a_search_shows_the_thing_first_and_keeps_to_the_budget(
    chat, stock, maker, message, thing, budget
):
    answer = chat.say(message.format(maker=maker), keyword_will_do=True)
    assert [action["type"] for action in answer["actions"]] == ["search"]
    assert answer["cards"][0]["id"] == stock[thing]["id"]
    assert not budget or all(Decimal(card["price"]) <= budget for card in answer["cards"])


@pytest.mark.parametrize(
    ("message", "wanted", "things"), ABOUT_LISTINGS, ids=[case[0] for case in ABOUT_LISTINGS]
)
def test_a_named_listing_is_acted_on(chat, stock, maker, message, wanted, things):
    wanted = wanted | {"listings": [stock[thing]["id"] for thing in things]}
    assert only_action(chat.say(message.format(maker=maker)), wanted) == wanted


@pytest.mark.parametrize(("message", "wanted"), OTHERS, ids=[case[0] for case in OTHERS])
def test_a_request_gives_its_action(chat, message, wanted):
    assert only_action(chat.say(message), wanted) == wanted


def test_a_budget_that_nothing_meets_gives_a_plain_no(chat, stock, maker):
    answer = chat.say(f"find me a {maker} telescope under 1", keyword_will_do=True)
    assert answer["actions"][0]["max_price"] == "1.00"
    assert all(Decimal(card["price"]) <= 1 for card in answer["cards"])
    assert stock["telescope"]["id"] not in [card["id"] for card in answer["cards"]]


def test_two_requests_in_one_message_give_two_actions(chat):
    actions = chat.say("hide the footer and make the text bigger")["actions"]
    assert [action["type"] for action in actions] == ["hide", "theme"]
