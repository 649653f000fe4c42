from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chat.answering.figures import figures_in
from chat.answering.quantities import measure, ranked, wants_largest
from market.listings.models import Listing


@pytest.mark.parametrize(
    ("words", "title", "description", "text"),
    [
        ("mileage", "2009 Honda", "150,000miles. Automatic.", "150,000miles"),
        ("fewest miles", "Honda", "Oil every 5k miles. 98k miles, one owner.", "98k miles"),
        ("mileage", "Honda", "New tires 3,000 miles ago", None),
        ("mileage", "Honda", "Mileage: 50000", "Mileage: 50000"),
        ("mileage", "Saturn Low Miles 66K", "", "Saturn Low Miles 66K"),
        ("mileage", "BMW", "It only has 15,xxx miles on it", "15,xxx miles"),
        ("mileage", "Low miles 2006 Saturn", "Asking $4000 low miles", None),
        ("gas mileage", "Prius", "65k miles. 50+ MPG.", "50+ MPG"),
        ("screen", 'LG 65" OLED TV', "Stand is 30 cm", '65"'),
        ("screen size", "iPhone 12 128GB", 'A 6 ft cable. Display size: 6.1"', '6.1"'),
        ("biggest", "Samsung 55 inch 4K TV", "", "55 inch"),
        ("biggest", "Sofa", "With 2 inch feet", None),
        ("size", "Nike Air Max 90 size 9.5", "", "Nike Air Max 90 size 9.5"),
        ("frame size", "Road bike 54cm", "28 inch wheels", "54cm"),
        ("storage", "Laptop", "16 GB RAM, 512 GB SSD", "512 GB"),
        ("storage", "Laptop", "RAM 8GB SSD 1TB", "1TB"),
        ("storage", "Laptop", "256GB SSD 8GB RAM", "256GB"),
        ("ram", "Laptop", "RAM 8GB SSD 1TB", "8GB"),
        ("memory", "iPhone 12 64 GB", "", "64 GB"),
        ("oldest", "2009 Honda Civic", "New battery in 2017", "2009"),
        ("year", "Toyota Tacoma", "Registered until 2019. My 2004 Tacoma.", "2004"),
        ("year", "Monitor 1920 x 1080", "", None),
        ("lightest", "Bike", "Holds 220 lbs. Weighs 24 lbs.", "24 lbs"),
        ("wide", "Dresser", "48 inches wide, 32 high.", "48 inches"),
        ("tallest", "Dresser", "48 inches wide, 32 high.", "32 high"),
        ("length", "Mattress", 'Width: 38" Length: 75"', '75"'),
        ("depth", "Desk", '27"W x 16"D x 30"H', '16"'),
        ("depth", "3D TV", "", None),
        ("seat height", "Chair", 'Height: 36"\nSeat height: 18"', '18"'),
        ("drawers", "Dresser", "Six drawers. Particle board.", "Six drawers"),
        ("battery", "iPhone 12", "iPhone 12 battery 88%", "88%"),
        ("longest battery life", "Headphones", "6 ft long cable, 30 hour battery", "30 hour"),
        ("longest battery life", "Headphones", "6 ft long cable", None),
        ("", "2009 Honda", "98k miles", None),
    ],
)
def test_it_finds_the_figure_that_was_asked_for(words, title, description, text):
    figure = measure(words, Listing(title=title, description=description))
    assert (figure and figure.text) == text


@pytest.mark.parametrize(
    ("sentence", "value", "unit"),
    [
        ("100k miles", "160934.4", "km"),
        ("90,000 km", "90000", "km"),
        ("1.5TB", "1500", "GB"),
        ('10 1/2" wide', "26.67", "cm"),
        ("6 ft 3 inches long", "190.5", "cm"),
        ("six feet tall", "182.88", "cm"),
        ("2 in stock", "2", ""),
    ],
)
def test_figures_of_a_kind_share_one_unit(sentence, value, unit):
    (figure,) = figures_in(sentence)
    assert (figure.value, figure.unit) == (Decimal(value), unit)


def test_only_figures_in_comparable_units_are_given():
    texts = ["4 ft wide", "110 cm wide", "40 wide", "Solid oak"]
    desks = [Listing(pk=n, title="Desk", description=text) for n, text in enumerate(texts)]
    widths = {desk.pk: figure.value for desk, figure in ranked("width", desks).items()}
    assert widths == {0: Decimal("121.92"), 1: 110}
    assert ranked("mileage", desks) == {}


@pytest.mark.parametrize(
    ("words", "most", "largest"),
    [
        ("mileage", False, False),
        ("storage", True, True),
        ("oldest", True, False),
        ("oldest", False, False),
        ("newest", True, True),
        ("lightest", True, False),
        ("age", False, True),
    ],
)
def test_a_superlative_says_which_end_wins(words, most, largest):
    assert wants_largest(words, most=most) is largest


PIECES = [*"0159,./ x'\"k-:)", "xxx", "miles", "in", "İn", "ſix", "٣", "wide", "GB", "ft", "six"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES)))
def test_any_text_gives_finite_figures(pieces):
    assert all(figure.value.is_finite() and figure.text for figure in figures_in("".join(pieces)))
