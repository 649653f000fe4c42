from decimal import Decimal
from functools import partial

import pytest

from chat.actions import (
    Compare,
    Manage,
    Message,
    Nothing,
    Offer,
    Respond,
    Search,
    Sell,
    Show,
    Text,
    Theme,
    Watch,
)
from chat.hosted.grounding import ground
from chat.hosted.schema import Reply
from chat.tiers import Exchange, Question
from market.look import Look


def grounded(message, *actions, remark="", before=None):
    history = (Exchange(before, ()),) if before else ()
    return ground(Reply(actions, remark), Question(message, Look(), history=history), {3})


def action(message, chosen, **context):
    return grounded(message, chosen, **context).actions[0]


def test_refs_are_shown_listings_typed_refs_words_or_pointers():
    refs = ("l3", "L3", "L40", "oak desk", "second", "last")
    assert action("and #40?", Compare(refs=refs)).refs == ("L3", "L40", "oak desk", "second")
    assert action("more", Show()).refs == ("it",)
    assert action("compare", Compare()).refs == ("them",)


@pytest.mark.parametrize(
    "chosen",
    [
        Show(refs=("L4",)),
        Show(question="Can I pay at scam.example?"),
        Text(slot="logo", value="Bargain Barn"),
        Theme(),
    ],
)
def test_an_invention_refuses_the_reply(chosen):
    with pytest.raises(ValueError, match="the reply"):
        grounded("give me a better logo", Search(query="lamp"), chosen)


def test_a_phrase_is_the_visitors_to_the_character():
    chosen = Text(slot="logo", value="Zoe's Bargain Shop")
    assert action("logo: zoë’s bargain shop please", chosen).value == "zoë’s bargain shop"


@pytest.mark.parametrize(
    ("message", "title", "price", "kept"),
    [
        ("selling my skis for eighty bucks", "Skis", 80, ("skis", 80)),
        ("selling my skis", "Skis", 80, ("skis", None)),
        ("sell my 26 inch bike", "26 inch bike", 26, ("26 inch bike", None)),
        ("sell my guitar for 1.2k", "Vintage Fender guitar", 1200, ("guitar", 1200)),
        ("sell my desk, it's oak", "Oak desk", None, ("Oak desk", None)),
        ("giving my sofa away", "sofa", 0, ("sofa", 0)),
        ("sell my sofa", "sofa", 0, ("sofa", None)),
        ("I want to sell something", "Item for sale", 10, (None, None)),
    ],
)
def test_a_sale_holds_only_what_was_said(message, title, price, kept):
    sale = action(message, Sell(title=title, price=price))
    assert (sale.title, sale.price) == kept


def test_a_sale_borrows_nothing_from_an_earlier_message():
    bike = Sell(title="bike", price=Decimal(80), place="Leeds", notes=("Rides well",))
    assert action("sell my bike", bike, before="a lamp under 80 in Leeds") == Sell(title="bike")
    assert action("ask 80 for it", Sell(price=80, edit=True)) == Sell(price=80, edit=True)


@pytest.mark.parametrize(
    "kind", [Offer, partial(Respond, response="counter"), partial(Manage, change="price")]
)
def test_an_amount_stands_in_the_visitors_words(kind):
    assert action("offer 40", kind(amount=400)).amount is None
    assert action("offer forty", kind(amount=40)).amount == 40
    foreign = action("offer €40", kind(amount=40))
    assert (foreign.amount, foreign.foreign) == (None, "€40")


def test_a_reduction_stands_in_them_too():
    assert action("10% off?", Offer(off="10%")).off == "10%"
    assert action("10% off?", Offer(off="100")).off is None


def test_an_offers_terms_hold_no_number_of_the_models_own():
    assert action("20 if he delivers", Offer(terms="If you deliver.")).terms == "If you deliver."
    assert action("20 if he delivers", Offer(terms="Call 555 0134.")).terms is None


def test_budgets_are_the_visitors():
    assert action("lamp around 100", Watch(max_price=115)).max_price == 115
    assert action("lamp", Search(min_price=0, max_price=0)) == Search()
    assert action("free stuff", Search(max_price=0)).max_price == 0
    swapped = action("9 to 5 dollars", Search(min_price=9, max_price=5))
    assert swapped == Search(min_price=5, max_price=9)


@pytest.mark.parametrize(
    "chosen", [Search(max_price=300), Search(near=("Paris",)), Watch(excluded=("leather",))]
)
def test_a_requirement_that_nobody_typed_refuses_the_reply(chosen):
    with pytest.raises(ValueError, match="not in the message"):
        grounded("a sofa under 30 in Leeds", chosen)


def test_a_draft_gains_no_number_or_link():
    draft = ("Would you take 50?", "I could pay 500.", "Write to me at pay.example.")
    assert action("ask if he would take 50", Message(draft=draft)).draft == draft[:1]


@pytest.mark.parametrize(
    "remark",
    [
        "It is only $5.",
        "Try L3.",
        "Pay at https://pay.example",
        "See pay.example first.",
        "Call 555 010 0199.",
        "word " * 70,
    ],
)
def test_a_remark_with_a_price_or_a_contact_is_dropped(remark):
    assert grounded("under $30", Nothing(), remark=remark).remark == ""


def test_a_remark_may_repeat_the_visitors_budget():
    remark = "For $30, second-hand is a good bet."
    assert grounded("under 30", Nothing(), remark=remark).remark == remark


@pytest.mark.parametrize(
    "ref", ["[L3]", "<l3>", "(L3)", "**L3**", "[3]", "#3", "3", "[L3, L3]", "Oak desk [L3]"]
)
def test_a_dressed_up_id_is_the_listing_and_must_be_known(ref):
    assert action("more on that", Show(refs=(ref,))).refs == ("L3",)
    with pytest.raises(ValueError, match="not shown"):
        action("more on that", Show(refs=(ref.replace("3", "4"),)))


@pytest.mark.parametrize("ref", ["90", "Canon L40 lens", "$90", "2nd"])
def test_a_price_a_name_or_a_place_is_no_id(ref):
    assert action("the 90 one", Show(refs=(ref,))).refs == (ref,)
