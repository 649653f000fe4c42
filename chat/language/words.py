"""Splitting what people type into comparable words."""

import re
import unicodedata
from functools import lru_cache

import snowballstemmer

_FILLER = """
a about all also am an and any anyone anything are as at be been but by can could d did do does
for from get give go going got had has have he hello her here hey hi him his how i id if ill im in
into is it its ive just let like ll look looking m make me more much my need no not now of off ok
okay on one ones or our out please pls re s she should show so some something t tell than thanks
that the their them then there these they thing things this those to too u up us ve want was we
what whats when where which who will with would you your
"""
FILLER = frozenset(_FILLER.split())
_SHOPPING = """above anybody around below between budget buy buying cheap cheaper cheapest find
good less max new old over purchase sale search see sell selling under used"""
NOT_IN_A_NAME = FILLER | set(_SHOPPING.split())
_IN_A_LIST = re.compile(r"(?i) *(?:,(?!\d{3})(?: or )?|(?<=[a-z]{2}) ?/(?= ?[a-z]{2})) *")


def words(text: str) -> list[str]:
    """Lower-case words without accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    # A stemmer keeps state, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))


def keywords(text: str) -> list[str]:
    """The stems of the words that carry meaning, in order."""
    return [stem(word) for word in words(text) if word not in FILLER]


def search_words(text: str) -> list[str]:
    """The words of a whole message that may describe a thing."""
    return [word for word in words(text) if word not in NOT_IN_A_NAME]


def capitalised(text: str) -> str:
    """An iPhone stays one, and so does macOS."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text


def with_ors(span: str) -> str:
    """A list in one span holds alternatives: "Sony, LG/Vizio". Neither "1,200" nor "a/c" is one."""
    return " or ".join(filter(None, _IN_A_LIST.split(span)))
