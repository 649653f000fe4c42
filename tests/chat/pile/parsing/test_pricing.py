from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chat.pile.parsing.pricing import price_of
from market.core.money import MAX_PRICE


@pytest.mark.parametrize(
    ("text", "price"),
    [
        ("list my kettle for 12,50", "12.5"),
        ("my ps4, 2 pads, want 110", "110"),
        ("sell my iphone 12", None),
        ("sell 4 chairs", None),
        ("sell my 55 inch tv", None),
        ("selling my 2014 civic", None),
        ("sell my civic 2014", None),
        ("paid $400 for my bike, asking 250", "250"),
        ("selling a coat, was $90 new", None),
        ("sell iphone 12 300 dollars", "300"),
        ("sell my bike for 100, I got it for 300", "100"),
        ("sell my lens 1.8", None),
        ("lamp, brand new, $30", "30"),
        ("bike, won't take less than $100", "100"),
        ("sell my rug, feel free to suggest a price", None),
        ("selling my tv, 4k", None),
        ("sell my bike call 555 1234", None),
        ("bought in 2019 for 500, selling my ps4", None),
        ("sell my bike for $100 oops 120", "120"),
        ("scooter 1.2k obo", "1200"),
        ("giving my cot away for free", "0"),
    ],
)
def test_the_price_that_is_asked(text, price):
    tag = price_of(text)
    assert (tag and tag.value) == (price and Decimal(price))


@given(st.text() | st.text("0159 ,.-$€k+İ٣", max_size=25))
def test_any_text_gives_a_usable_price_or_none(text):
    tag = price_of(text)
    assert tag is None or tag.value is None or 0 <= tag.value <= MAX_PRICE
