from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from market.core.amounts import MAX_AMOUNT
from market.core.budget import read_budget, read_sort


def money(value):
    return None if value is None else Decimal(str(value))


@pytest.mark.parametrize(
    ("text", "low", "high"),
    [
        ("sofa under $1,200", None, 1200),
        ("sofa under 1.200,50 €", None, 1200.5),
        ("car below 2k", None, 2000),
        ("less than 1.5k", None, 1500),
        ("a mug for 12,50€", None, 12.5),
        ("anything for thirty five bucks", None, 35),
        ("under a hundred and fifty", None, 150),
        ("max two fifty", None, 250),
        ("no more than a grand", None, 1000),
        ("up to half a grand", None, 500),
        ("under a couple hundred", None, 200),
        ("gift for a tenner", None, 10),
        ("under Rs 1,50,000", None, 150000),
        ("nothing over sixty", None, 60),
        ("I don't want to spend more than 80", None, 80),
        ("can't go above $75", None, 75),
        ("desk, 90 tops", None, 90),
        ("40 or less", None, 40),
        ("my budget is 300", None, 300),
        ("i've only got 25", None, 25),
        ("chair <50", None, 50),
        ("headphones around 100", None, 115),
        ("over 200", 200, None),
        ("no less than 50", 50, None),
        ("at least $30", 30, None),
        ("100 and up", 100, None),
        ("$100+", 100, None),
        ("between 50 and 80 euros", 50, 80),
        ("$20-$40", 20, 40),
        ("lamps 20-40", 20, 40),
        ("from 1 to 2k", 1000, 2000),
        ("a car, 1k-2k", 1000, 2000),
        ("a bike under...150", None, 150),
        ("tires under $40 and 50k miles", None, 40),
        ("between fifty and a hundred", 50, 100),
        ("over 50 but under 120", 50, 120),
        ("min 20 max 60", 20, 60),
        ("from 90 to 30 dollars", 30, 90),
        ("size 10 boots under 50", None, 50),
        ("4k tv under 2k", None, 2000),
        ("toy for a 7 year old, $15", None, 15),
        ("iphone 12 for 300", None, 300),
        ("sofa under 300 in grey", None, 300),
        ("no bikes over 100", None, 100),
        ("not willing to pay more than 100", None, 100),
        ("anything over 100 is too much", None, 100),
        ("not too fancy, over 50", 50, None),
        ("nothing under 50", 50, None),
        ("iphone 12 300 max", None, 300),
        ("bike under 1 250", None, 1250),
        ("bed queen size under 200", None, 200),
        ("canon 70-200 lens under 400", None, 400),
        ("table for 6 to 8 under 200", None, 200),
        ("bike for $100 plus helmet", None, 100),
        ("under100", None, 100),
        ("max. 100", None, 100),
        ('"bike under 100"', None, 100),
        ("under 100 w/ basket", None, 100),
        ("i have 100 for a bike", None, 100),
        ("between one and two hundred", 100, 200),
        ("up to two and a half thousand", None, 2500),
        ("bed below 1 000", None, 1000),
        ("a desk and a chair, 200 for both", None, 200),
        ("a mug for 12.50", None, 12.5),
        ("guitar, 99 max", None, 99),
        ("i have 42 to spend", None, 42),
        ("bike 100 pounds max", None, 100),
        ("I can stretch to 400", None, 400),
        ("under 50, sorry, I mean 60", None, 60),
        ("anything going free?", None, 0),
        ("free weights", None, None),
        ("something pet free", None, None),
        ("console from 1999", None, None),
        ("iphone 14 plus", None, None),
        ("nike air max 270", None, None),
        ("lego for 8+", None, None),
        ("rtx 3060 or higher", None, None),
        ("macbook 2019+", None, None),
        ("monitor with 4k", None, None),
        ("camera with 18-55 lens", None, None),
        ("tv under 40 inches", None, None),
        ("toys for ages 4 to 6", None, None),
        ("bike for 8-10 year olds", None, None),
        ("toys for kids under 5", None, None),
        ("table for 6", None, None),
        ("jeans 32-34 waist", None, None),
        ("ThinkPad T480 with 16gb", None, None),
        ("laptop with at least 16 GB", None, None),
        ("car from 2015", None, None),
        ("records 1972-1979", None, None),
        ("rug 120 x 60", None, None),
        ("the blue one", None, None),
        ("under 99999999999999", None, None),
    ],
)
def test_budget(text, low, high):
    budget = read_budget(text)
    assert (budget.low, budget.high) == (money(low), money(high))


@pytest.mark.parametrize(
    ("text", "sort"),
    [
        ("your least expensive rug", "price_asc"),
        ("sort by price", "price_asc"),
        ("price high to low", "price_desc"),
        ("the priciest thing", "price_desc"),
        ("latest first", "newest"),
        ("a cheap rug", None),
    ],
)
def test_sort(text, sort):
    assert read_sort(text) == sort


@given(
    st.integers(1, 99_999_999),
    st.sampled_from(["${}", "{} dollars", "€ {}", "{}€", "{}"]),
    st.sampled_from([(",", "."), (".", ","), ("", "."), ("", ",")]),
)
def test_every_spelling_of_an_amount_reads_back(cents, form, marks):
    digits = f"{cents // 100:_}".replace("_", marks[0]) + f"{marks[1]}{cents % 100:02}"
    assert read_budget(f"a rug under {form.format(digits)}").high == Decimal(cents) / 100


PIECES = [
    *"0159 ,.-$€k+",
    "under ",
    " to ",
    "between ",
    " and ",
    "a ",
    "hundred ",
    "two ",
    "İ",
    "٣",
]


@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_gives_a_usable_amount_or_none(text):
    budget = read_budget(text)
    for value in (budget.low, budget.high):
        assert value is None or 0 <= value <= MAX_AMOUNT
