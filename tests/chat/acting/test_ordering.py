import pytest

from chat.service import handle_button
from market.search import embed_pending
from tests.market.samples import make_listing


@pytest.fixture
def trailers(talk):
    for year in range(2004, 2012):
        about = f"Weighs {3000 - year} kg."
        make_listing(f"{year} box trailer", year - 1900, description=about, sku=str(year))
    make_listing("Box trailer", "90", sku="silent")
    embed_pending()
    talk("search trailer")


def test_a_comparative_orders_the_cards_and_those_that_do_not_say_come_last(talk, trailers):
    said = talk("refine | wish newer")
    assert said.cards == ["2011", "2010", "2009", "2008", "2007", "2006"]
    assert "comes first: 2011. 1 that does not say comes last." in said.text
    assert "can't filter" not in said.text
    assert talk("more").cards == ["2005", "2004", "silent"]
    assert talk("refine | wish heavier").cards[0] == "2004"
    for wish in ("not too heavy", "too old", "less weight"):
        assert talk(f"refine | wish {wish}").cards[0] == "2011"


def test_the_order_outlasts_a_budget_but_not_a_sort_or_its_chip(talk, trailers):
    talk("refine | wish newer")
    said = talk("refine | max 106")
    assert said.cards == ["2006", "2005", "2004", "silent"]
    assert "newer first" in [chip["label"] for chip in said.json["chips"]]
    (chip,) = (chip for chip in said.json["chips"] if chip["label"] == "newer first")
    assert "newer" not in handle_button(visitor=talk.visitor, button=chip["button"]).turn.reply
    talk("refine | wish newer")
    assert talk("refine | sort cheapest").cards[:2] == ["silent", "2004"]
    assert "newer" not in talk("refine").text


def test_it_says_when_the_open_listing_is_the_best(talk, trailers):
    talk("show 2011 box trailer")
    assert "none beats the one that you have open" in talk("refine | wish newer").text


@pytest.mark.parametrize("wish", ["taller", "newer tyres", "quiet"])
def test_what_no_card_measures_is_still_said_to_be_left_out(talk, trailers, wish):
    assert f"I can't filter by “{wish}”" in talk(f"refine | wish {wish}").text
