import pytest
from hypothesis import given
from hypothesis import strategies as st

from chat.language.more import asks_for_more
from chat.models import Turn
from market.models import Listing


@pytest.mark.parametrize(
    "message",
    [
        "show me more",
        "More!",
        "more, please",
        "any more?",
        "next",
        "show the next page",
        "can I see some more of those?",
        "more like these",
        "show me the rest",
        "the other ones",
        "are there any others",
        "anything else?",
        "what else have you got?",
        "do you have any other bikes?",
        "what other options are there",
        "more road bike listings",
    ],
)
def test_ways_of_asking_for_more(message):
    assert asks_for_more(message, "road bikes")


@pytest.mark.parametrize(
    "message",
    [
        "tell me more",
        "more on the second",
        "more details",
        "more expensive ones",
        "more bikes under 100",
        "more lamps",
        "no more bikes",
        "the other one",
        "show me the other bike",
        "the next one",
        "next day delivery?",
        "what else can you do?",
        "more, and dark mode",
        "",
    ],
)
def test_messages_that_ask_for_something_else(message):
    assert not asks_for_more(message, "road bikes")


@given(st.lists(st.sampled_from(["show", "me", "more", "the", "next", "of", "bikes", "?", "İ"])))
def test_a_new_word_is_never_passed_over(said):
    for place in range(len(said) + 1):
        assert not asks_for_more(" ".join([*said[:place], "canoe", *said[place:]]), "bikes")


@pytest.mark.parametrize("reading", ["show it", "refine", "search", "answer help", "none"])
def test_more_goes_through_every_result_once_and_in_order(talk, reading):
    seen = talk("search", "cheapest things under 150").cards
    while (said := talk(reading, "show me more")).cards:
        assert (said.types, said.action["max_price"]) == (["search"], "150.00")
        seen += said.cards
    prices = dict(Listing.objects.filter(price__lte=150).values_list("sku", "price"))
    assert len(seen) > 12
    assert sorted(seen) == sorted(prices)
    assert [prices[sku] for sku in seen] == sorted(prices.values())
    assert said.text == "There is nothing more at $150 or less right now."


def test_places_count_the_new_cards_and_talk_in_between_loses_nothing(talk):
    first = talk("search", "what is there").cards
    talk("compare first | second")
    said = talk("none", "next", rival="show it")
    assert (said.text, said.buttons) == ("Here are 6 more.", ["See all 28"])
    assert not set(first) & set(said.cards)
    assert talk("buy second").named == [said.cards[1]]


def test_the_end_offers_a_watch_and_keeps_the_cards_in_reach(talk):
    cards = talk("search bike", "bike between 100 and 500").cards
    said = talk("search bikes", "any other bikes?")
    assert (said.cards, said.buttons) == ([], ["Watch for it"])
    assert talk.press(said, "Watch").types == ["watch"]
    assert talk("show first").named == cards[:1]


def test_with_no_results_to_go_on_from_the_tier_decides(talk):
    assert talk("none", "more").types == ["none"]
    talk("search canoe")
    assert len(talk("search", "what else have you got?").cards) == 6
    talk("watch bike")
    assert "city-bike" in talk("refine", "more").cards


def test_a_tier_that_reads_more_as_a_restyle_is_believed(talk):
    talk("search", "what is there")
    assert talk("larger", "more").types == ["theme"]


def test_a_stored_turn_without_a_count_shows_its_search_again(talk):
    cards = talk("search", "what is there").cards
    turn = Turn.objects.get()
    del turn.screen["reached"]
    turn.save()
    assert talk("refine", "more").cards == cards
