from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from market.core.money import MAX_PRICE, format_price, parse_amount


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("90", "90"), ("$1,200", "1200"), ("12,50", "12.5"), ("1.200,50", "1200.5"),
        ("1,200.50", "1200.5"), ("1 200,5", "1200.5"), ("1'200.00", "1200"), (".5", "0.5"),
        ("USD 12", "12"), ("12 usd", "12"), ("US$ 12", "12"), ("12$", "12"), ("45,-", "45"),
        ("1.200.000", "1200000"), ("1,20,000", "120000"), ("１２", "12"), ("Free", "0"),
        ("12.5000", "12.5"), ("1\u00a0200", "1200"),
    ],
)  # fmt: skip
def test_reads_amounts_as_people_write_them(text, amount):
    assert parse_amount(text) == Decimal(amount)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "No amount"), ("-5", "negative"), ("($5)", "negative"), ("5-", "negative"),
        ("1.200", "two ways"), ("0.125", "two decimal"), ("€12", "in USD"), ("12 GBP", "in USD"),
        ("100000000", "at most"), ("9" * 5000, "not an amount"), ("1e5", "not an amount"),
        ("NaN", "not an amount"), ("10-20", "not an amount"), ("1,2,3", "not an amount"),
        ("12 50", "not an amount"), ("2k", "not an amount"), ("1\x002", "not an amount"),
    ],
)  # fmt: skip
def test_a_refusal_names_the_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_amount(text)


def test_a_known_decimal_comma_swaps_what_is_unclear():
    assert parse_amount("1.200", decimal_mark=",") == 1200
    with pytest.raises(ValueError, match="two ways"):
        parse_amount("1,200", decimal_mark=",")


@pytest.mark.parametrize(
    ("currency", "amount", "text"),
    [
        ("USD", "90.00", "$90"),
        ("USD", "12.50", "$12.50"),
        ("EUR", "1200", "€1,200"),
        ("CAD", "5", "CA$5"),
        ("CHF", "5.05", "CHF\u00a05.05"),
    ],
)
def test_prices_are_shown_in_the_stores_currency(settings, currency, amount, text):
    settings.PARLEY_CURRENCY = currency
    assert format_price(Decimal(amount)) == text
    assert parse_amount(text) == Decimal(amount)


@given(st.decimals(0, MAX_PRICE, places=2))
def test_every_price_shown_reads_back(amount):
    assert parse_amount(format_price(amount)) == amount


@given(st.text() | st.text("0123456789.,' $-"))
def test_any_text_is_a_price_or_a_value_error(text):
    try:
        assert 0 <= parse_amount(text) <= MAX_PRICE
    except ValueError as error:
        assert str(error).endswith(".")
