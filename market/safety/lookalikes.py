"""Text as it looks, so that a letter from another script disguises no word."""

import re
import unicodedata
from functools import cache, lru_cache

from confusable_homoglyphs.utils import load

_LATIN = re.compile(r"LATIN (?:SMALL |CAPITAL )?LETTER (?:SMALL CAPITAL |DOTLESS )?(\w)\b")
_UNSEEN = ("Mn", "Cf")
"""Accents, and characters without a width."""


def unmasked(text: str) -> str:
    """With a plain Latin letter for each character that passes for one."""
    if text.isascii():
        return text
    return "".join(map(_plain, unicodedata.normalize("NFKD", text)))


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    if character.isascii():
        return character
    if unicodedata.category(character) in _UNSEEN:
        return ""
    return _latin(character) or _twins().get(character, character)


def _latin(character: str) -> str:
    if not (named := _LATIN.match(unicodedata.name(character, ""))):
        return ""
    return named[1] if character.isupper() else named[1].lower()


@cache
def _twins() -> dict[str, str]:
    """From Unicode's list of confusable characters."""
    return {
        character: letter
        for character, twins in load("confusables.json").items()
        if character.isalpha()
        for twin in twins
        if len(twin["c"]) == 1 and (letter := _latin(twin["c"]))
    }
