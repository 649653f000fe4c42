"""A search's demand of one field, written as "year>=2005", "mileage<120k" or "size=M"."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Self

from market.core.errors import Refused
from market.core.units import NUMBER, unit_named
from market.listings.attributes import values
from market.listings.attributes.schema import Schema
from market.listings.attributes.stated import YEAR
from market.listings.attributes.values import Kind
from market.listings.models import MAX_FIELD_NAME, MAX_VALUE, VAGUE_WORDS, Attribute

MAX_FILTERS = 20
MAX_FILTER = MAX_FIELD_NAME + 2 + MAX_VALUE
SYNTAX = re.compile(r"([\w-]+)([<>]=?|=)(.+)")
_LABELS = {"=": "{}", ">=": "{} or more", ">": "over {}", "<=": "up to {}", "<": "under {}"}
_YEAR_LABELS = {">=": "{} or newer", ">": "after {}", "<=": "{} or older", "<": "before {}"}
_DIRECTIONS = {
    word: operator
    for operator, words in {
        "<": "before below earlier fewer less lighter lower narrower older shorter smaller under",
        ">": "above after bigger greater heavier higher larger later longer more newer over "
        "taller wider younger",
        "<=": "max maximum most tops until upto within",
        ">=": "from least min minimum on onward onwards plus since up upwards",
    }.items()
    for word in words.split()
}
_OPPOSITES = {"<": ">=", ">": "<=", "<=": "<=", ">=": ">="}
_DENIALS = {"no", "not", "nothing"}
_FILLER = {"a", "an", "and", "at", "between", "or", "than", "to", "with", *VAGUE_WORDS}
_FILLER |= {"be", "has", "have", "is", "it", "must", "needs", "of", "should", "the"}


@dataclass(frozen=True)
class Filter:
    """Bounds on a field all hold, and of several values any one does."""

    key: str
    operator: str
    text: str

    @classmethod
    def parse(cls, written: str) -> Self:
        if not (parts := SYNTAX.fullmatch(written)):
            raise Refused("Write a field’s filter like year>=2005, mileage<120k or size=M.")
        return cls(*parts.groups())

    @classmethod
    def of(cls, attribute: Attribute, operator: str, value: values.Value) -> Self:
        return cls(attribute.key, operator, values.stored(attribute, value))

    def __str__(self) -> str:
        return f"{self.key}{self.operator}{self.text}"

    def checked(self, schema: Schema) -> Self:
        """In its one spelling."""
        if not (attribute := schema.attributes.get(self.key)):
            raise Refused(f"There is no field “{self.key}”.")
        if self.operator != "=" and not attribute.is_numeric:
            raise Refused(f"{attribute.name} is no number, so it takes only “=”.")
        try:
            return self.of(attribute, self.operator, values.read(attribute, self.text))
        except Refused as refusal:
            raise Refused(f"{attribute.name}: {refusal}") from None

    def value(self, schema: Schema) -> values.Value | None:
        """None once the operator has taken its field or choice away."""
        attribute = schema.attributes.get(self.key)
        is_usable = attribute and (self.operator == "=" or attribute.is_numeric)
        return values.read_or_none(attribute, self.text) if attribute and is_usable else None

    def label(self, schema: Schema) -> str:
        if (value := self.value(schema)) is None:
            return f"{self.key} {_LABELS[self.operator].format(self.text)} (no longer offered)"
        attribute = schema.attributes[self.key]
        labels = _LABELS | _YEAR_LABELS if attribute.kind == Kind.YEAR else _LABELS
        said = labels[self.operator].format(values.shown(attribute, value))
        return f"{attribute.in_a_sentence}: {said}"


def replaced(old: Iterable[str], new: Sequence[Filter], schema: Schema) -> tuple[str, ...]:
    """A new demand of a field replaces the old ones, but for a bound that it leaves room for.

    A bare number moves the field's only bound: "under 100k miles", then "make that 130k miles".
    """
    before = list(map(Filter.parse, old))
    operators = [each.operator for each in before if len(new) == 1 and each.key == new[0].key]
    if len(operators) == 1 and operators != ["="] and new[0].operator == "=":
        new = [replace(new[0], operator=f"{operators[0][0]}=")]

    def stays(kept: Filter, other: Filter) -> bool:
        sides = {each.operator[0]: each.value(schema) for each in (kept, other)}
        low, high = sides.get(">"), sides.get("<")
        is_range = isinstance(low, Decimal) and isinstance(high, Decimal) and low < high
        return kept.key != other.key or is_range

    left = (each for each in before if all(stays(each, other) for other in new))
    return tuple(dict.fromkeys(map(str, (*left, *new))))


def readings(phrase: str, attributes: Sequence[Attribute]) -> list[list[Filter]]:
    """What a phrase such as "2005 or newer" or "size M" asks, for each field that it may mean.

    Every word must be accounted for, so "under 3 owners" is no mileage.
    """
    phrase = " ".join(phrase.casefold().split())
    said = set(re.findall(r"[^\W\d_]+", phrase))
    named = [each for each in attributes if not said.isdisjoint(each.words)]
    found = (list(_as_filters(phrase, attribute)) for attribute in named or attributes)
    return [filters for filters in found if filters]


def is_range(phrase: str) -> bool:
    """It bounds a number, and so is nothing to look for word by word."""
    words = set(re.findall(r"[^\W\d_]+", phrase.casefold())) - {"from", "max", "on", "plus", "up"}
    return bool(NUMBER.search(phrase)) and not words.isdisjoint({*_DIRECTIONS, "between"})


def _as_filters(phrase: str, attribute: Attribute) -> Iterator[Filter]:
    if attribute.kind == Kind.CHOICE:
        options = [
            each if each in attribute.spellings else _without(each, {*attribute.words, *_FILLER})
            for each in re.split(r",? or |, ", phrase)
        ]
        if all(option in attribute.spellings for option in options):
            yield from (Filter.of(attribute, "=", attribute.spellings[each]) for each in options)
    elif attribute.is_numeric:
        yield from _as_bounds(re.sub(r"(?<=\w)-(?=\d)", " to ", phrase), attribute)


def _without(text: str, words: set[str]) -> str:
    return " ".join(word for word in text.split() if word not in words)


def _as_bounds(phrase: str, attribute: Attribute) -> Iterator[Filter]:
    numbers, own = list(NUMBER.finditer(phrase)), unit_named(attribute.unit)
    rest = NUMBER.sub(lambda it: f" {'plus' * ('+' in it[0])} {it['unit'] or ''} ", phrase)
    rest = re.sub(r"\bup to\b", "upto", rest.replace("+", " plus "))
    rest = re.sub(r"\bon +the\b", "", rest)
    words = re.findall(r"[^\W\d_]+|''|[\"”″'’′%]", rest)
    units = [word for word in words if attribute.unit and unit_named(word).base == own.base]
    others = set(words) - {*units, *attribute.words, *_DIRECTIONS, *_DENIALS, *_FILLER}
    operators = {_DIRECTIONS[word] for word in words if word in _DIRECTIONS}
    is_named = not set(attribute.words).isdisjoint(words)
    unit = next((word for word in units if word != "in"), "in" if units else "")
    amounts = [values.in_own_unit(attribute, number, unit) for number in numbers]
    found = sorted(amount for amount in amounts if amount is not None)
    if others or not 0 < len(found) == len(numbers) <= 2:
        return
    are_years = all(YEAR.fullmatch(it["digits"] or "") and not it["thousands"] for it in numbers)
    if attribute.kind == Kind.YEAR:
        is_meant = are_years
    elif is_named or unit:
        # "16gb" alone is more likely RAM than storage, and "56cm" a frame than a wheel.
        is_alike = own.base != "cm" or bool(operators) or unit_named(unit) == own
        is_meant = is_named or (is_alike and all(map(attribute.is_usual, found)))
    else:
        is_large = (attribute.usual_from or 0) >= 1000 and all(map(attribute.is_usual, found))
        is_meant = is_large and bool(operators) and not are_years
    if not is_meant:
        return
    if len(found) == 2 and "or" not in words:
        yield from map(Filter.of, (attribute, attribute), (">=", "<="), found)
    elif not operators and _DENIALS.isdisjoint(words):
        yield from (Filter.of(attribute, "=", value) for value in found)
    elif len({operator[0] for operator in operators}) == len(found) == 1:
        operator = max(operators)
        if not _DENIALS.isdisjoint(words):
            operator = _OPPOSITES[operator]
        elif {"or", "and"} & set(words):
            operator = f"{operator[0]}="
        yield Filter.of(attribute, operator, found[0])
