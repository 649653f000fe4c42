"""The figures that a seller's sentence states, with their units and what each one measures."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from chat.language.words import words
from market.core.units import UNITS


@dataclass(frozen=True)
class Figure:
    value: Decimal
    """In `unit`."""
    unit: str
    """One for each kind of quantity, so that "4 ft" and "120 cm" compare. Empty for a count."""
    measures: str
    """Such as "mileage" or "width". Empty when the sentence does not tell."""
    text: str
    """As the seller put it, such as "98k miles" or "Six drawers"."""
    neighbours: tuple[str, ...]
    """The words that it stands by, as in "6 oak chairs" and "battery at 88%"."""


# What each kind of unit measures, unless the words around it say otherwise.
_MEASURES = {
    "km": "mileage",
    "cm": "size",
    "kg": "weight",
    "GB": "storage",
    "W": "power",
    "l": "capacity",
    "mpg": "gas mileage",
}
_SPELT = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
SIDES = {
    "width": "width wide w",
    "height": "height high tall h t",
    "depth": "depth deep d",
    "length": "length long l",
}
_SIDE_OF = {word: side for side, names in SIDES.items() for word in names.split()}
_SHORT_CLAUSE = 40
_RAM = {"ram", "mem"}
_LABELS = {*SIDES, *_RAM, "ssd", "hdd", "storage"}
_ODOMETER = {"mileage", "milage", "odometer", "odo", "miles"}
# Beside these words a figure is not the thing's own: "holds 220 lbs", "oil every 5k miles".
_ASIDE = {
    "mileage": {"ago", "away", "every", "more", "per", "radius", "range", "since", "within"},
    "weight": {"capacity", "hold", "holds", "limit", "max", "maximum", "supports", "up"},
    "storage": {"expandable", "supports", "up"},
}

_FIGURE = re.compile(
    rf"""(?<![\w$€£#])(?<!\d[.,/])(?<![a-z]-)
    (?P<number>\d{{1,3}}(?:,[\dx]{{3}}){{1,2}} | \d{{1,3}}xxx | \d{{1,9}}(?:\.\d{{1,3}})?
        | (?:{"|".join(_SPELT)})\b)
    (?:[ -](?P<over>[1-9]\d?)/(?P<under>[1-9]\d?))? (?![\d/]|[.,]\d)
    (?P<thousands>k\b|k(?=mi))?\+?
    (?:[ -]?(?:original\ |actual\ )?
        (?P<unit>{"|".join(sorted(map(re.escape, UNITS), key=len, reverse=True))})
        (?:(?<![a-z]) | (?![a-z])))?""",
    re.I | re.X | re.A,
)
_FEET_AND_INCHES = re.compile(
    r"""(?<![\d.])(\d)(?:['’′]\ ?|\ ?f(?:ee|oo)?t\.?\ )
    (1[01]|\d)((?:\ \d/\d)?)(?:["”″]|''|\ ?in(?:ch|ches)?\b)""",
    re.I | re.X,
)
_LETTER = re.compile(r"""[\d"”″'m] ?([whtdl])\b|\b([whdl]):? ?\d""", re.I)
_CLAUSE_END = re.compile(r"[;(]|,(?![\dx]{3})|\s[/|-]+\s|\.\s", re.I)


def figures_in(sentence: str) -> list[Figure]:
    text = re.sub(r"(?<=[\d\"”'lwhd])[x×](?=\d)", " x ", sentence.replace(")", ""), flags=re.I)
    text = _FEET_AND_INCHES.sub(lambda it: f'{12 * int(it[1]) + int(it[2])}{it[3]}"', text)
    # Alone, such a letter is more often something else: a 5.3L engine, a 3D TV, an 18W bulb.
    has_letters = len({"".join(letter).lower() for letter in _LETTER.findall(text)}) > 1
    figures = [found for clause in _CLAUSE_END.split(text) for found in _figures(clause)]
    # In "48 inches wide, 32 high" one unit serves both.
    spellings = ((figure["unit"] or "").lower() for figure, _, _ in figures)
    shared = next((each for each in spellings if each and UNITS[each].base == "cm"), "")
    return [
        _read(figure, before, after, _side(before, after, has_letters), shared)
        for figure, before, after in figures
    ]


def _figures(clause: str) -> Iterator[tuple[re.Match[str], list[str], list[str]]]:
    """Each figure, with the few words before it and after it that may name it."""
    figures = list(_FIGURE.finditer(clause))
    edges = [0, *(edge for figure in figures for edge in figure.span()), len(clause)]
    gaps = [clause[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    before = words(gaps[0])
    for figure, gap in zip(figures, gaps[1:], strict=True):
        after = words(gap)
        # In "Width: 38 Length: 75" and "Air Max 90 size 9" a word names the figure after it.
        leads = figure is not figures[-1] and (
            gap.rstrip().endswith(":")
            or after[-1:] == ["size"]
            or all(_LABELS.intersection(side[-1:]) for side in (before, after))
        )
        yield figure, before[-3:], after[: -1 if leads else None][:3]
        is_taken = not leads and after and (after[0] in _LABELS or after[0] in _SIDE_OF)
        before = after[1:] if is_taken else after


def _side(before: list[str], after: list[str], has_letters: bool) -> str:
    following = [word for word in after if word != "in"][:1]
    preceding = [word for word in before if word in SIDES or len(word) == 1]
    named = (word for word in following + preceding if has_letters or len(word) > 1)
    return next((_SIDE_OF[word] for word in named if word in _SIDE_OF), "")


def _read(
    figure: re.Match[str], before: list[str], after: list[str], side: str, shared: str
) -> Figure:
    value, spelling = _value(figure), (figure["unit"] or "").lower()
    neighbours = (*before[-2:], *after[:2])
    if re.fullmatch(r"19\d\d|20[0-4]\d", figure[0]) and not (side or "x" in neighbours):
        return Figure(value, "", "year", figure[0], neighbours)
    if figure[0].lower().endswith(" in") and after and not side and after[0] != "x":
        spelling = ""  # "2 in stock"
    if not spelling and side:
        spelling = shared
    elif not spelling and value >= 1000 and _ODOMETER & {*before[-2:], *after}:
        spelling = "miles"
    unit, factor = UNITS.get(spelling, ("", Decimal(1)))
    measures = _MEASURES.get(unit, "")
    if side and unit in ("cm", ""):
        measures = side
    elif not unit and before[-1:] == ["size"]:
        measures = "size"
    elif _ASIDE.get(measures, set()) & {*before, *after[:1]}:
        measures = ""
    elif measures == "storage" and _RAM & {*before[-1:], *after[:2]}:
        measures = "RAM"
    clause = figure.string.strip(" .!")
    text = figure[0] if figure["unit"] or len(clause) > _SHORT_CLAUSE else clause
    return Figure(value * factor, unit, measures, text, neighbours)


def _value(figure: re.Match[str]) -> Decimal:
    number = figure["number"].lower()
    value = Decimal(
        _SPELT.index(number) + 1 if number in _SPELT else number.replace(",", "").replace("x", "0")
    )
    if figure["over"]:
        value += Decimal(figure["over"]) / Decimal(figure["under"])
    return value * 1000 if figure["thousands"] else value
