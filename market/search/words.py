"""Text as the index sees it: lower-case words without accents, compared in the singular."""

import re
import unicodedata
from functools import lru_cache

WORD = re.compile(r"[^\W_]+")
LATIN_ACCENTS = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")
POSSESSIVE = re.compile(r"(?<=\w)['’]s\b")
IRREGULAR = {
    "bookshelves": "bookshelf", "children": "child", "childrens": "child", "knives": "knife",
    "lenses": "lens", "men": "man", "mens": "man", "mice": "mouse", "scarves": "scarf",
    "shelves": "shelf", "skis": "ski", "tvs": "tv", "pcs": "pc", "cds": "cd", "lps": "lp",
    "women": "woman", "womens": "woman", "gps": "gps",
}  # fmt: skip
NO_SINGULAR = frozenset({"clothes", "glasses", "jeans", "lens", "series", "shorts"})


def fold(text: str) -> str:
    text = text.lower()
    if not text.isascii():
        text = LATIN_ACCENTS.sub("", unicodedata.normalize("NFD", text))
        text = unicodedata.normalize("NFC", text)
    return POSSESSIVE.sub("", text)


def words_of(text: str) -> list[str]:
    return WORD.findall(fold(text))


@lru_cache(maxsize=32768)
def singular(word: str) -> str:
    """Only plurals are folded: a stemmer would make "training wheels" a match for "train"."""
    if word in IRREGULAR:
        return IRREGULAR[word]
    if word in NO_SINGULAR or len(word) < 4 or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith(("sses", "xes", "ches", "shes")) and len(word) > 4:
        return word[:-2]
    word = word.removesuffix("s")
    # Both "battery" and "hoodie" take -ies.
    return word[:-2] + "y" if word.endswith("ie") and len(word) > 3 else word


@lru_cache(maxsize=4096)
def spellings(word: str) -> tuple[str, ...]:
    """Every word that has the same singular."""
    root = singular(word)
    guesses = {word, root, root + "s", root + "es", root[:-1] + "ie", root[:-1] + "ies"}
    guesses |= {plural for plural, one in IRREGULAR.items() if one == root}
    return tuple(sorted(guess for guess in guesses if singular(guess) == root))
