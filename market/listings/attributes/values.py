"""Reading a field's value as people type it, and writing it.

A listing stores text that reads back, such as "120000 miles". So nothing is rewritten when the
operator changes a unit or renames a choice.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal

from market.core.errors import Refused
from market.core.text import one_line
from market.core.units import NUMBER, unit_named, value_of
from market.listings.models import MAX_VALUE, Attribute

Kind = Attribute.Kind
Value = Decimal | str

YEARS = range(1500, 2100)
MAX_NUMBER = 999_999_999
CHOICES_NAMED = 12
_SPACED_THOUSANDS = re.compile(r"(?<=\d) (?=\d{3}(?!\d))")
_DOTTED_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")


def read(attribute: Attribute, typed: str) -> Value:
    text = one_line(typed)
    if len(text) > MAX_VALUE:
        raise Refused(f"It can have at most {MAX_VALUE} characters.")
    if attribute.kind == Kind.TEXT:
        return text
    if attribute.kind == Kind.CHOICE:
        if choice := attribute.spellings.get(text.casefold()):
            return choice
        names = attribute.choice_names
        more = "…" if len(names) > CHOICES_NAMED else "."
        raise Refused(f"It must be one of {', '.join(names[:CHOICES_NAMED])}{more}")
    if attribute.kind == Kind.YEAR:
        if re.fullmatch("[0-9]{4}", text) and int(text) in YEARS:
            return Decimal(text)
        raise Refused("It must be a year, such as 2015.")
    number = NUMBER.fullmatch(_SPACED_THOUSANDS.sub(",", text.rstrip(".")))
    if number and (value := in_own_unit(attribute, number, number["unit"] or "")) is not None:
        return value
    unit = f" in {attribute.unit}" if attribute.unit else ""
    raise Refused(f"It must be a number{unit}, such as 12, 7.5 or 120k.")


def read_or_none(attribute: Attribute, text: str | None) -> Value | None:
    with suppress(Refused):
        return read(attribute, text) if text else None
    return None


def in_own_unit(attribute: Attribute, number: re.Match[str], unit: str) -> Decimal | None:
    """None for another kind of quantity. No unit is the field's own."""
    own, given = unit_named(attribute.unit), unit_named(unit or attribute.unit)
    value = value_of(number)
    # "120.000 km" is far, and "2.125 in" is short.
    is_dotted = _DOTTED_THOUSANDS.fullmatch(number["digits"] or "") and not number["thousands"]
    if is_dotted and (own.base == "km" or (attribute.usual_from or 0) >= 1000):
        value *= 1000
    value = value * given.factor / own.factor
    if given.base != own.base or value > MAX_NUMBER:
        return None
    return round(value, 0 if given != own and value >= 1000 else 2)


def plain(value: Value) -> str:
    """For an input, whose label has the unit."""
    return value if isinstance(value, str) else f"{value.normalize():f}"


def stored(attribute: Attribute, value: Value) -> str:
    return f"{plain(value)} {attribute.unit}".rstrip()


def shown(attribute: Attribute, value: Value) -> str:
    if isinstance(value, str) or attribute.kind == Kind.YEAR:
        return plain(value)
    return f"{value.normalize():,f} {attribute.unit}".rstrip()


def cleaned(attribute: Attribute, typed: str) -> str:
    """As it is stored. Nothing typed is an empty string."""
    return stored(attribute, read(attribute, typed)) if one_line(typed) else ""


def merged(old: Mapping[str, str], changes: Mapping[str, str]) -> dict[str, str]:
    """A listing's stored values, where an empty change takes one away."""
    return {key: text for key, text in {**old, **changes}.items() if text}
