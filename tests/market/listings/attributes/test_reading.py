from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from market.core.errors import Refused
from market.listings.attributes import values
from market.listings.attributes.filters import readings
from market.listings.attributes.standard import standard_fields, standard_keys
from market.listings.attributes.stated import stated_values
from market.listings.models import Attribute

FIELDS = {key: Attribute(key=key, **each) for key, each in standard_fields().items()}


@pytest.mark.parametrize(
    ("key", "typed", "stored"),
    [
        ("mileage", "120k", "120000 miles"),
        ("mileage", "120,000 miles", "120000 miles"),
        ("mileage", "120 000", "120000 miles"),
        ("mileage", "120.000", "120000 miles"),
        ("mileage", "1.5K mi.", "1500 miles"),
        ("mileage", "100,000km", "62137 miles"),
        ("width", "2.125", "2.12 in"),
        ("width", '31 1/2"', "31.5 in"),
        ("width", "4 ft", "48 in"),
        ("shoe-size", "42,5", "42.5"),
        ("storage", "1TB", "1000 GB"),
        ("size", " medium ", "M"),
        ("make", "vw", "Volkswagen"),
    ],
)
def test_a_value_is_read_as_people_type_it(key, typed, stored):
    assert values.cleaned(FIELDS[key], typed) == stored


@pytest.mark.parametrize(
    ("key", "typed", "cause"),
    [
        ("mileage", "12 kg", "number in miles"),
        ("mileage", "-5", "number in miles"),
        ("mileage", "999999999k", "number in miles"),
        ("year", "09", "a year"),
        ("size", "huge", "one of XS, S, M"),
        ("brand", "x" * 61, "60 characters"),
    ],
)
def test_a_bad_value_is_refused_with_its_cause(key, typed, cause):
    with pytest.raises(Refused, match=cause):
        values.read(FIELDS[key], typed)


@settings(max_examples=60)
@given(st.lists(st.sampled_from([*"01259.,/ -kKxX+\"'٣²İ", "000", "km", "in", "under ", "size "])))
def test_any_text_is_refused_or_reads_back_the_same(pieces):
    text = "".join(pieces)
    assert stated_values(list(FIELDS.values()), text, text).keys() <= FIELDS.keys()
    assert all(readings(text, list(FIELDS.values())))
    for field in FIELDS.values():
        if (value := values.read_or_none(field, text.strip())) is not None:
            assert values.read(field, values.stored(field, value)) == value
            assert values.read(field, values.plain(value)) == value


@pytest.mark.parametrize(
    ("category", "title", "description", "expected"),
    [
        ("Cars", "2011 VW Golf", "Odometer: 88,200. Manual.", "Volkswagen 2011 88200 Manual"),
        ("Cars", "Van, 61k miles", "It had 40k miles when I got it.", "61000"),
        ("Cars", "Van", "Oil every 5k miles, clutch in 2019. Owners manual included.", ""),
        ("Cars", "Ford or Kia, 2005 low miles", "90k miles. 70k miles.", "2005"),
        ("Cars", "Van, $2000", "", ""),
        ("Electronics", 'Laptop 14"', "RAM 16GB SSD 512GB", "14 16 512"),
        ("Electronics", "Tablet 16GB", "", ""),
        ("Bikes", "Racer, size 54 cm", "", "54"),
        ("Clothing", "Men's coat", "It is a size L.", "L"),
        ("Clothing", "M&S coat", "Small stain.", ""),
        ("Furniture", "Chair", "Width: 20 in Height: 35 in. Seat 18 in high.", "20 35"),
    ],
)
def test_only_what_a_text_clearly_states_fills_a_field(category, title, description, expected):
    own = [field for key, field in FIELDS.items() if key in standard_keys(category)]
    found = stated_values(own, title, description)
    assert " ".join(values.plain(found[it.key]) for it in own if it.key in found) == expected


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("2005 or newer", "year>=2005"),
        ("newer than 2005", "year>2005"),
        ("nothing older than 2012", "year>=2012"),
        ("2010-2014", "year>=2010 year<=2014"),
        ("2015+", "year>=2015"),
        ("under 120k miles", "mileage<120000 miles"),
        ("less than 90k on the clock", "mileage<90000 miles"),
        ("no more than 75000 km", "mileage<=46603 miles"),
        ("at least 16gb", "ram>=16 GB"),
        ("256 gb or more", "storage>=256 GB"),
        ("no wider than 127 cm", "width<=50 in"),
        ("size M", "size=M"),
        ("size 10", "shoe-size=10"),
        ("toyota or honda", "make=Toyota make=Honda"),
        ("under 3 owners", ""),
        ("low mileage", ""),
        ("automatic shut off", ""),
        ("34", ""),
    ],
)
def test_a_phrase_becomes_filters(phrase, expected):
    first = next(iter(readings(phrase, list(FIELDS.values()))), [])
    assert " ".join(map(str, first)) == expected


def test_a_stored_value_follows_a_change_of_unit():
    assert values.read(Attribute(kind="number", unit="km"), "1000 miles") == Decimal(1609)
