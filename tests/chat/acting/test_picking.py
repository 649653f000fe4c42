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
    assert talk("none").text == "All right, I'll leave that."
    said = talk("yes")
    assert (said.types, said.go_to) == (["none"], None)


def test_a_listing_that_went_meanwhile_is_not_bought(talk, vans):
    talk("buy it")
    Listing.objects.filter(sku="red").update(status="withdrawn")
    said = talk("pick red")
    assert said.go_to is None and "checkout" not in said.types
