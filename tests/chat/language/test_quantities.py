"""Converting what a model has labelled."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chat.language.quantities import ForeignSum, figures, kilometres, labelled_sum, reduced
from market.core.amounts import MAX_AMOUNT

PIECES = [*"0159 ,.-$€k%", " euros", " miles", "half", "a ", "hundred ", "two ", "İ", "ſ", "K"]
texts = st.text() | st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@pytest.mark.parametrize(
    ("figure", "message", "currency", "value"),
    [
        ("1,200", "I have $1,200 today", "USD", "1200"),
        ("two fifty", "two fifty ok?", "USD", "250"),
        ("1.5k", "1.5k cash", "USD", "1500"),
        ("12", "I can do 12 in cash", "USD", "12"),
        ("80", "€80", "EUR", "80"),
        ("80", "80 bucks", "EUR", "80"),
        ("80", "80 dollars", "CAD", "80"),
        ("80", "US$80", "USD", "80"),
        ("80", "C$80", "CAD", "80"),
        ("80", "R$80", "BRL", "80"),
        ("80", "my TV $80", "USD", "80"),
        ("80", "80 European style", "USD", "80"),
        ("80", "80, it cost €200", "USD", "80"),
        ("free", "giving it away", "USD", "0"),
    ],
)
def test_a_labelled_sum(figure, message, currency, value):
    assert figure in figures(message)
    assert labelled_sum(figure, message, currency) == Decimal(value)


@pytest.mark.parametrize(
    ("typed", "currency"),
    [
        *((typed, "USD") for typed in ("€80", "80€", "£ 80", "80 pounds", "80 CAD", "80 yen")),
        *((typed, "USD") for typed in ("NZ$80", "C$80", "R$80")),
        ("US$80", "CAD"),
        *((typed, "EUR") for typed in ("$80", "80 dollars", "usd 80")),
    ],
)
def test_another_currency_is_never_ours(typed, currency):
    with pytest.raises(ForeignSum) as foreign:
        labelled_sum("80", f"my bike for {typed} today", currency)
    assert str(foreign.value) == typed


@pytest.mark.parametrize(
    ("off", "left"),
    [("10%", 81), ("ten percent", 81), ("half", 45), ("$12.50", 77.5), ("100", None), ("it", None)],
)
def test_a_reduction(off, left):
    assert reduced(Decimal(90), off) == left


@pytest.mark.parametrize(
    ("span", "km"),
    [("10 miles", 16.1), ("5km", 5), ("ten mi", 16.1), ("a mile", 1.6), ("20 minutes", None)],
)
def test_a_distance(span, km):
    assert kilometres(span) == km


@given(texts)
def test_any_text_converts_to_something_usable_or_to_nothing(text):
    assert (kilometres(text) or 0) >= 0
    assert 0 <= (reduced(Decimal(90), text) or 0) <= 90
    for figure in figures(text):
        try:
            assert 0 <= (labelled_sum(figure, text, "USD") or 0) <= MAX_AMOUNT
        except ForeignSum as foreign:
            assert str(foreign) in text
