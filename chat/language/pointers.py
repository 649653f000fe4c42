"""Converting a span that names a listing: "the second bike" is a position and a name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

from chat.language.words import FILLER, words

T = TypeVar("T")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_PLACES = {word: place for place, word in enumerate(_ORDINALS)} | {"last": -1}
_PLACES |= {word: n for n, word in enumerate(("1st", "2nd", "3rd", "4th", "5th", "6th"))}
_ALONE = {"top": 0, "bottom": -1, "middle": 1, "former": 0, "latter": -1}
"""These are positions only when nothing else is said: a "tank top" is not the first tank."""
_NUMBERS = {word: n for n, word in enumerate(("one", "two", "three", "four", "five", "six"), 1)}
_NUMBERS |= {str(n): n for n in range(1, 7)}
_NUMBERED = re.compile(
    rf"(?:(?:number|num|no|nr|item|option|card) (?=\w)|(?!one))({'|'.join(_NUMBERS)})"
)
_ENDS = {"first": 0, "top": 0, "last": -1, "bottom": -1}
_CHEAPER = {"cheap", "cheaper", "cheapest"}
_DEARER = {"dearer", "dearest", "pricier", "priciest", "expensive"}
_GROUP = {"them", "those", "these", "both", "all", "they"}
_EMPTY = {"item", "items", "listing", "listings", "option", "pair", "result", "same"}
_DEGREES = {"most", "least", "less"}


@dataclass(frozen=True)
class Pointer:
    name: str = ""
    """As typed, since search has its own rules for "9.5" and "Røde"."""
    places: tuple[int, ...] = ()
    """Positions in a list; -1 is the last."""
    numbered: bool = False
    """The position is the number on a card."""
    price: Literal["price_asc", "price_desc"] | None = None
    """Ascending picks the cheapest, descending the dearest."""
    group: bool = False
    other: bool = False


def read_pointer(ref: str) -> Pointer:
    if number := _NUMBERED.fullmatch(" ".join(words(ref))):
        return Pointer(places=(_NUMBERS[number[1]] - 1,), numbered=True)
    ref = re.sub(r"(?i)(?:second|2nd)[ -]?hand|\w+[ -]gen\b", " ", ref).strip() or ref
    typed = [word for word in (word.strip(",;?!") for word in ref.split()) if words(word)]
    every = {word.casefold() for word in typed}
    price: Literal["price_asc", "price_desc"] | None = None
    if every & _CHEAPER or (every & _DEARER and every & {"less", "least"}):
        price = "price_asc"
    elif every & _DEARER:
        price = "price_desc"
    ignored = _CHEAPER | _DEARER | _GROUP | _EMPTY | _DEGREES | {"other", "one", "ones", "the"}
    typed = [word for word in typed if word.casefold() not in ignored]
    while typed and typed[0].casefold() in FILLER:
        del typed[0]
    places, group, used = _position([word.casefold() for word in typed])
    name = " ".join(typed[used:])
    return Pointer(name, places, False, price, group or bool(every & _GROUP), "other" in every)


def with_it_for(ref: str, text: str) -> str:
    """The text for someone who does not see the cards: "is the 2nd one new?" is "is it new?"."""
    meant = read_pointer(ref)
    if len(meant.places) != 1 and not meant.price:
        return text
    spellings = rf"(?i)(?<!\S)(?:(?:the )?{re.escape(ref)}|the \w+)(?: one)?(?![\w'’])"
    spans = [each for each in re.finditer(spellings, text) if read_pointer(each[0]) == meant]
    span = max(spans, key=lambda each: len(each[0]), default=None)
    return f"{text[: span.start()]}it{text[span.end() :]}" if span else text


def at_places(places: tuple[int, ...], items: Sequence[T]) -> list[T]:
    return [items[place] for place in places if -len(items) <= place < len(items)]


def _position(said: list[str]) -> tuple[tuple[int, ...], bool, int]:
    """The places that the first words name, whether they name a group, and how many they are."""
    first, second, *_ = (*said, "", "")
    if first == "second" and said[1:] in (["last"], ["to", "last"]):
        return (-2,), False, len(said)
    if first in _ENDS and second in _NUMBERS:
        count = _NUMBERS[second]
        return tuple(range(count) if _ENDS[first] == 0 else range(-count, 0)), False, 2
    if first in _PLACES or (len(said) == 1 and first in _ALONE):
        return ((_PLACES | _ALONE)[first],), False, 1
    if first in _NUMBERS and (len(said) == 1 or said[-1].endswith("s")):
        return (), True, 1
    return (), False, 0
