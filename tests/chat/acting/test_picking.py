from urllib.parse import parse_qs, urlsplit

import pytest

from market.listings.models import Listing
from tests.market.samples import make_listing

WARRANTY = ["Hello! Any warranty?"]


def draft(said):
    return parse_qs(urlsplit(said.go_to).query)["draft"]


@pytest.fixture
def vans(talk):
    """Their SKUs, in the order of the cards."""
    make_listing("Zephyr van, red", 900, sku="red")
    make_listing("Zephyr van XL", 1200, sku="big", description="Painted blue.")
    make_listing("Zephyr camper van", 700, sku="camper", description="Painted blue.")
    make_listing("Red kettle", sku="kettle")
    return talk("search Zephyr").cards


@pytest.mark.parametrize(
    ("answer", "sku"),
    [("red", "red"), ("XL", "big"), ("cheaper", "camper"), ("$900", "red"), ("dearer blue", "big")],
)
def test_naming_one_carries_out_what_waited(talk, vans, answer, sku):
    assert "Which one do you mean?" in talk("offer it | at 500").text
    said = talk(f"pick {answer}")
    assert (said.types, said.named, said.action["amount"]) == (["offer"], [sku], "500.00")


def test_an_answer_that_fits_several_narrows_the_question_and_cards_keep_their_numbers(talk, vans):
    talk("buy it")
    said = talk("pick blue")
    assert (said.types, len(said.buttons), said.go_to) == (["none"], 2, None)
    said = talk(f"pick number {vans.index('camper') + 1}")
    assert (said.types, said.named) == (["checkout"], ["camper"])


def test_a_yes_does_not_choose_among_several(talk, vans):
    talk("buy it")
    assert (talk("yes").go_to, talk("pick second").types) == (None, ["checkout"])


def test_all_of_them_can_be_picked(talk, vans):
    talk("buy it")
    said = talk("pick them")
    assert (said.types, said.named) == (["checkout"], vans)


def test_a_listing_beyond_the_question_is_only_shown(talk, vans):
    talk("buy it")
    said = talk("pick kettle")
    assert (said.types, said.named, said.go_to) == (["show"], ["kettle"], None)


@pytest.mark.parametrize("since", ["none", "dark", "search lamp", "show first"])
def test_a_question_waits_one_turn(talk, vans, since):
    talk("buy it")
    talk(since)
    assert talk("pick first").types == ["show"]


def test_a_yes_to_a_guess_goes_on_with_it(talk):
    assert "Do you mean this?" in talk("offer Nikon camera | at 90").text
    assert talk("yes").named == ["camera"]


@pytest.mark.parametrize("answer", ["yes", "ask it", "ask desk"])
def test_the_offer_to_ask_the_seller_is_taken_up_with_its_question(talk, answer):
    desk = Listing.objects.get(sku="desk").pk
    assert "Shall I ask the seller?" in talk("check it", "any warranty?", viewing=desk).text
    said = talk(answer, viewing=desk)
    assert (said.named, draft(said)) == (["desk"], WARRANTY)


def test_the_seller_is_not_asked_about_the_first_one(talk, vans):
    talk("check first", "does the first have a warranty?")
    talk("check second | again", "and the second?")
    assert draft(talk("yes")) == ["Hello! Does it have a warranty?"]


def test_a_question_for_one_seller_goes_to_no_other(talk):
    talk("check desk", "any warranty?")
    assert draft(talk("ask lamp")) != WARRANTY
    talk("check desk", "any warranty?")
    assert talk("yes", viewing=Listing.objects.get(sku="lamp").pk).types == ["none"]


def test_a_question_that_no_card_answers_goes_to_the_seller_who_is_picked(talk, vans):
    assert "Shall I ask a seller?" in talk("check them", "any warranty?").text
    assert "Which one do you mean?" in talk("yes").text
    said = talk("pick red")
    assert (said.named, draft(said)) == (["red"], WARRANTY)


def test_a_no_is_heard_and_a_later_yes_does_nothing(talk):
    talk("check desk", "any warranty?")
    assert talk("none").text == "All right, nothing goes to the seller."
    said = talk("yes")
    assert (said.types, said.go_to) == (["none"], None)


def test_a_listing_that_went_meanwhile_is_not_bought(talk, vans):
    talk("buy it")
    Listing.objects.filter(sku="red").update(status="withdrawn")
    said = talk("pick red")
    assert said.go_to is None and "checkout" not in said.types


@pytest.mark.parametrize("command", ["offer hose | at 15", "ask hose", "buy hose", "watch canoe"])
def test_a_yes_confirms_no_form_and_leads_back_to_it(talk, command):
    url, said = talk(command).go_to, talk("yes", "send it")
    assert (said.types, said.go_to) == (["none"], None)
    assert said.text == "Only you can confirm that, on its page."
    assert [button["url"] for button in said.json["buttons"]] == [url]


def test_a_draft_is_added_to_only_when_they_say_so(talk):
    talk("ask hose | if it leaks")
    added = draft(talk("ask it | for photos | also"))
    assert added == ["Hello! Could you tell me whether it leaks? Could I have photos?"]
    assert draft(talk("ask tent | for photos | also")) == ["Hello! Could I have photos?"]


def test_with_nothing_new_to_say_the_draft_is_their_question_or_stays(talk):
    talk("check stroller", "does the stroller have a rain cover")
    for _ in range(2):
        assert draft(talk("ask it")) == ["Hello! Does the stroller have a rain cover?"]


def test_an_offer_is_raised_from_the_last_one_on_that_listing(talk):
    talk("offer hose | at 12")
    talk("check it | place")
    assert talk("offer it | up 3").action["amount"] == "15.00"
    assert talk("offer tent | up 3").action["amount"] is None


@pytest.mark.parametrize(("said", "meant"), [("8", "8000.00"), ("8.5", "8500.00"), ("80", "80.00")])
def test_thousands_may_go_unsaid(talk, said, meant):
    make_listing("Zephyr van", 9000)
    assert talk(f"offer Zephyr | at {said}").action["amount"] == meant
    for search in ("search van | max 6000", "search van"):
        talk(search)
        assert talk(f"refine | max {said}").action["max_price"] == meant
