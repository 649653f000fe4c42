"""The values that a title or description states, for the fields that its seller left empty.

A wrong value hides a listing from its buyer, and a missing one does not. So whatever is in doubt
is left unread.
"""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache

from market.core.units import NUMBER, unit_named
from market.listings.attributes.values import Kind, Value, in_own_unit
from market.listings.models import Attribute

YEAR = re.compile(r"(?<![\w$€£#.,/-])(?:19\d\d|20[0-3]\d)(?![\w/\"”]|[.,]\d|-\d| ?x ?\d)")
_WORD = re.compile(r"[^\W\d_]+")
_DIGIT = re.compile(r"\d")
_CLAUSE_END = re.compile(r"[;!|*•(\n]|[.,](?![\dx]{3}|(?<=\.)\d)|\s[/-]+\s", re.I)
_LINKS = {"actual", "is", "of", "only", "original"}
# Beside these a figure is not the thing's own: "oil every 5k miles", "each leaf 16 in wide".
_ASIDES = {
    *("ago", "away", "every", "expandable", "fits", "for", "last", "more", "per", "radius"),
    *("range", "since", "to", "under", "until", "warranty", "within"),
    *("arm", "cushion", "cushions", "drawer", "each", "leaf", "seat", "shelf", "tires", "tyres"),
}
_LONGEST_CODE = 3
"""Of a choice such as "M" or "XXL", which only a label makes one."""


def stated_values(
    attributes: Sequence[Attribute], title: str, description: str
) -> dict[str, Value]:
    """The title's word counts before the description's, and two that disagree say nothing."""
    found: dict[str, set[Value]] = {}
    for text, is_title in ((title.casefold(), True), (description.casefold(), False)):
        settled = set(found)
        for attribute, value in _mentions(attributes, text, is_title):
            if attribute.key not in settled:
                found.setdefault(attribute.key, set()).add(value)
    return {key: values.pop() for key, values in found.items() if len(values) == 1}


def _mentions(
    attributes: Sequence[Attribute], text: str, is_title: bool
) -> Iterator[tuple[Attribute, Value]]:
    clauses = list(map(str.strip, _CLAUSE_END.split(text)))
    for attribute in attributes:
        if attribute.kind == Kind.CHOICE:
            yield from ((attribute, it) for it in _choices(attribute, text, clauses, is_title))
        elif attribute.kind == Kind.YEAR and is_title:  # A description's are those of repairs.
            yield from ((attribute, Decimal(year)) for year in YEAR.findall(text))
    numeric = [each for each in attributes if each.kind == Kind.NUMBER]
    names = {word for attribute in numeric for word in attribute.words}
    for clause in filter(_DIGIT.search, clauses) if numeric else ():
        if is_title or not names.isdisjoint(_WORD.findall(clause)):
            yield from _figures(numeric, clause, is_title)


def _choices(attribute: Attribute, text: str, clauses: list[str], is_title: bool) -> Iterator[str]:
    """As a whole clause ("Clean title. Manual."), beside the field's name, or in a title."""
    said = attribute.spellings.keys() & clauses
    if is_title or any(word in text for word in attribute.words):
        pattern = _choice_pattern(tuple(attribute.spellings), attribute.words, is_title)
        said |= {match[match.lastindex or 0] for match in pattern.finditer(text)}
    return (attribute.spellings[each] for each in said - {"other"})


def _figures(
    numeric: Sequence[Attribute], clause: str, is_title: bool
) -> Iterator[tuple[Attribute, Decimal]]:
    numbers = list(NUMBER.finditer(clause))
    ends = [number.start("unit") if number["unit"] else number.end() for number in numbers]
    before = _words(clause[: numbers[0].start()]) if numbers else []
    for at, number in enumerate(numbers):
        gap = clause[ends[at] : numbers[at + 1].start() if at + 1 < len(numbers) else None]
        after, unit = _words(gap), number["unit"] or ""
        # In "Width: 38 Height: 75" and "RAM 8GB SSD 1TB" a word names the figure after it.
        is_led = any(word in each.words for word in before[-1:] for each in numeric)
        leads = gap.rstrip().endswith(":") or (is_led and number is not numbers[-1])
        labels = after[:-1] if leads else after
        leading = before[-2:] if before[-1:] == ["size"] else before[-1:]
        is_aside = not _ASIDES.isdisjoint([*before[-3:], *after[:2]])
        owners = [] if is_aside else list(_owners(numeric, number, unit, leading, labels))
        named = [(attribute, value) for attribute, value, label in owners if label]
        usual = [(attribute, value) for attribute, value, _ in owners if is_title]
        if len(chosen := named or usual) > 1:  # "Size 54 cm" is the frame's, which is in cm.
            chosen = [it for it in chosen if unit_named(it[0].unit) == unit_named(unit)]
        if len(chosen) == 1:
            yield chosen[0]
        taken = {label for _, _, label in owners}
        before = [word for word in after if word not in taken]


def _owners(
    numeric: Sequence[Attribute],
    number: re.Match[str],
    unit: str,
    before: list[str],
    after: list[str],
) -> Iterator[tuple[Attribute, Decimal, str]]:
    """Each field that the figure may fill, with the word beside it that names the field."""
    for attribute in numeric:
        own, given = unit_named(attribute.unit), unit_named(unit)
        has_unit = bool(unit) and given.base == own.base
        value = in_own_unit(attribute, number, unit if has_unit else "")
        if value is None or not attribute.is_usual(value):
            continue
        beside = [*after[: 2 if has_unit and unit.isalpha() else 1], *before]
        label = next((word for word in beside if word in attribute.words), "")
        # A bare "size 19" may be in any unit, and "2005 low miles" is a year.
        is_clear = has_unit or not attribute.unit or (value >= 1000 and not YEAR.match(number[0]))
        if is_clear and (label or (has_unit and (given == own or own.base != "cm"))):
            yield attribute, value, label


def _words(text: str) -> list[str]:
    return [word for word in _WORD.findall(text) if word not in _LINKS]


@lru_cache(maxsize=512)
def _choice_pattern(
    spellings: tuple[str, ...], words: tuple[str, ...], is_title: bool
) -> re.Pattern[str]:
    choice, name = f"({_any_of(spellings)})", f"(?:{_any_of(words)})"
    ways = [f"{name}(?: is |: ?| ){choice}", f"{choice} {name}"]
    if is_title:
        # "Kia" is short too, but a field that has such choices has no "S" among them.
        has_codes = any(len(each) == 1 for each in spellings)
        names = [each for each in spellings if not has_codes or len(each) > _LONGEST_CODE]
        ways.append(f"({_any_of(names)})")
    return re.compile(rf"(?<![\w'’/])(?:{'|'.join(ways)})(?![\w'’/])")


def _any_of(words: Sequence[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)"
