"""Messages that lean on what came before, or on a catalog that has just changed."""

import pytest

from e2e.support.goods import brand


def acted_on(answer):
    return [(action["type"], action.get("listings")) for action in answer["actions"]]


def matches(answer, among):
    names = {listing["id"]: name for name, listing in among.items()}
    return {names[card["id"]] for card in answer["cards"] if card["match"] and card["id"] in names}


@pytest.fixture(scope="module")
def benches(publish, maker):
    towns = {"oak": "Spokane, WA", "pine": "Boise, ID"}
    return {wood: publish(f"{maker} {wood} bench", place=town) for wood, town in towns.items()}


def test_a_place_is_applied_and_then_replaced(chat, benches, maker):
    assert matches(chat.say(f"any {maker} benches near Spokane?"), benches) == {"oak"}
    assert matches(chat.say("what about Boise"), benches) == {"pine"}


def test_a_follow_up_narrows_and_a_later_one_drops(chat, stock, maker):
    chat.say(f"show me {maker} rugs")
    answer = chat.say("only silk ones")
    assert matches(answer, stock) == {"silk rug"}
    assert "with silk" in [chip["label"] for chip in answer["chips"]]
    assert matches(chat.say("it doesn't have to be silk"), stock) == {"silk rug", "wool rug"}


def test_an_exclusion_and_alternatives(chat, stock, maker):
    assert matches(chat.say(f"I need a {maker} rug, but not wool"), stock) == {"silk rug"}
    chat.forget()
    chat.say(f"{maker} rugs")
    assert matches(chat.say("in wool or cotton"), stock) == {"wool rug"}


def test_questions_on_a_listings_page(chat, stock):
    page = stock["telescope"]["id"]
    answer = chat.say("Hello! How many eyepieces does it come with?", viewing=page)
    assert (acted_on(answer), answer["actions"][0]["answered"]) == ([("show", [page])], True)
    assert "two eyepieces" in answer["reply"]
    answer = chat.say("is the logo on it dark or light?")
    assert (acted_on(answer), answer["actions"][0]["answered"]) == ([("show", [page])], False)


def test_the_offer_is_the_sum_that_the_buyer_would_pay(chat, stock):
    message = "Hi, 180 is a lot for me. I was thinking 120 but I'd go to 140 if I can have it today"
    (offer,) = chat.say(message, viewing=stock["telescope"]["id"])["actions"]
    assert (offer["type"], offer["amount"]) == ("offer", "140.00")


def test_a_seller_fills_in_the_form_and_corrects_it(chat):
    (sale,) = chat.say("selling my tuba and 2 mutes, like new, 300, pickup in Boise")["actions"]
    said = (sale["title"].lower(), sale["price"], sale["condition"], sale["place"])
    assert said == ("tuba and 2 mutes", "300.00", "like_new", "Boise")
    (changed,) = chat.say("on second thought make it 275")["actions"]
    assert (changed["type"], changed["title"], changed["price"]) == (
        "sell",
        sale["title"],
        "275.00",
    )


def test_a_named_change_is_undone_and_redone(chat):
    chat.say("give the page a pink to blue gradient")
    chat.say("bigger text please")
    (undo,) = chat.say("get rid of that gradient")["actions"]
    assert (undo["type"], undo["part"]) == ("undo", "gradient")
    assert acted_on(chat.say("redo that")) == [("redo", None)]


def test_a_worry_about_scams_gets_the_safety_text(chat):
    (answer,) = chat.say("the seller wants money up front, could it be a scam?")["actions"]
    assert (answer["type"], answer["topic"]) == ("answer", "safety")


def test_from_a_search_by_a_comparison_to_the_cheaper_one(chat, stock, maker):
    wool, silk = stock["wool rug"]["id"], stock["silk rug"]["id"]
    shown = [card["id"] for card in chat.say(f"show me {maker} rugs")["cards"]]
    assert set(shown[:2]) == {wool, silk}
    assert acted_on(chat.say("compare the first two")) == [("compare", shown[:2])]
    assert acted_on(chat.say("I'll buy the cheaper one")) == [("checkout", [wool])]


def test_asking_for_more_goes_on_with_the_same_search(chat, stock, maker):
    first, more = chat.say(f"show me {maker} rugs"), chat.say("show me more")
    assert more["actions"] == first["actions"]
    assert not {card["id"] for card in first["cards"]} & {card["id"] for card in more["cards"]}


def test_it_is_the_listing_last_talked_about(chat, stock, maker):
    answer = chat.say(f"does the {maker} telescope come with a tripod?")
    assert "tripod" in answer["reply"]
    answer = chat.say("would they take 150 for it?")
    assert acted_on(answer) == [("offer", [stock["telescope"]["id"]])]
    assert answer["actions"][0]["amount"] == "150.00"


def test_a_new_listing_can_be_bought_and_a_withdrawn_one_cannot(chat, seller, publish):
    listing = publish(f"{brand()} metronome")
    wanted = ("checkout", [listing["id"]])
    assert acted_on(chat.say(f"I want to buy the {listing['title']}")) == [wanted]
    assert seller.get(f"/listings/{listing['id']}")["status"] == listing["status"]
    seller.post(f"/listings/{listing['id']}/moves", {"move": "withdraw"})
    assert wanted not in acted_on(chat.say(f"I want to buy the {listing['title']}"))
