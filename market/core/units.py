"""Units of measure as people spell them, and numbers as they type them: "120k", "10 1/2"."""

import re
from decimal import Decimal
from typing import NamedTuple


class Unit(NamedTuple):
    base: str
    """One for each kind of quantity, so that "4 ft" and "120 cm" compare."""
    factor: Decimal


_FACTORS = {
    "km": {"km kms kilometers kilometres": "1", "mi mile miles": "1.609344"},
    "cm": {
        "mm": "0.1",
        "cm cms": "1",
        "m meter meters metre metres": "100",
        "\" ” ″ '' in inch inches": "2.54",
        "' ’ ′ ft foot feet": "30.48",
    },
    "kg": {
        "gram grams": "0.001",
        "kg kgs kilo kilos": "1",
        "oz ounce ounces": "0.028349523125",
        "lb lbs pound pounds": "0.45359237",
    },
    "GB": {"mb": "0.001", "gb gig gigs": "1", "tb": "1000"},
    "W": {"watt watts": "1", "kw": "1000", "hp bhp": "745.7"},
    "l": {"cc ml": "0.001", "liter liters litre litres": "1"},
    "mpg": {"mpg": "1"},
    "hours": {"hour hours hr hrs": "1"},
    "years": {"year years yr yrs": "1"},
    "mAh": {"mah": "1"},
    "%": {"% percent": "1"},
}
UNITS = {
    spelling: Unit(base, Decimal(factor))
    for base, factors in _FACTORS.items()
    for spellings, factor in factors.items()
    for spelling in spellings.split()
}
_LETTERS = {"g": "gram", "l": "litre", "w": "watt", "volt": "v", "volts": "v"}
"""Too short to look for in any sentence, but clear where that unit is expected."""

NUMBER = re.compile(
    r"""(?<![\w$€£#])(?<!\d[.,/])
    (?: (?P<grouped>[1-9]\d{0,2}(?:[,'’\xa0\u202f](?:\d{3}|xxx)){1,2}(?:\.\d{1,3})? | \d{1,3}xxx)
      | (?P<digits>\d{1,9}(?:[.,]\d{1,3})?) (?:[ -](?P<over>[1-9])/(?P<under>[1-9]\d?))? )
    (?![\d/]|[.,]\d) (?P<thousands>\ ?k\b|k(?=mi|km))?
    (?:\+?[ -]?(?P<unit>[^\W\d_]+|''|["”″'’′%]))?""",
    re.I | re.X,
)
"""Its `unit` is whatever word follows, which may be none."""


def unit_named(word: str) -> Unit:
    """Any other word is a unit of its own: seats, keys."""
    word = word.casefold()
    word = _LETTERS.get(word, word)
    return UNITS.get(word) or Unit(word.removesuffix("s"), Decimal(1))


def value_of(number: re.Match[str]) -> Decimal:
    if grouped := number["grouped"]:
        value = Decimal(re.sub(r"[^\d.]", "", grouped.lower().replace("x", "0")))
    else:
        value = Decimal(number["digits"].replace(",", "."))
    if number["over"]:
        value += Decimal(number["over"]) / Decimal(number["under"])
    return value * 1000 if number["thousands"] else value
