"""Mending typos, without turning a real word that is not stocked into one that is."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA
from spellchecker import SpellChecker

from market.search.goods import goods
from market.search.grammar import LITTLE_WORDS, OCCASIONS, OPINIONS, PEOPLE, QUALIFIERS
from market.search.stock import TITLE_WORDS, Stock
from market.search.terms import DESCRIPTION
from market.search.words import singular, spellings

LONGEST_WORD = 24
MOST_TYPOS = 8
_DESCRIBING = ("ing", "ed", "able", "ible", "less", "proof", "ful", "ly", "al", "weight")
GRAMMAR = PEOPLE | LITTLE_WORDS | OCCASIONS | QUALIFIERS


def mend(words: Sequence[str], stock: Stock) -> list[str]:
    """The words as the store would write them."""
    mended = list(words)
    doubtful = [at for at, word in enumerate(words) if _may_be_a_typo(word)]
    for at in sorted(doubtful, key=lambda at: is_english(words[at]))[:MOST_TYPOS]:
        before, word, after = ["", *mended, ""][at : at + 3]
        meant = _in_a_name(before, word, after) or _stocked(word, stock)
        # The singular of "hoodies" is filed as "hoody".
        mended[at] = next(filter(is_english, spellings(meant)), meant) if meant else word
    return mended


@lru_cache(maxsize=8192)
def is_english(word: str) -> bool:
    return f"\n{word}\n" in dictionary()


@cache
def dictionary() -> str:
    """As one string the words take 2 MB, not 40."""
    return "\n".join(("", *filter(str.isalpha, SpellChecker().word_frequency.dictionary), ""))


def is_noun(word: str) -> bool:
    """Brands, model numbers and describing words do not change what is being asked for."""
    is_other = word in GRAMMAR or word in OPINIONS or goods().named((word,)) & goods().topics
    return len(word) > 2 and not is_other and not word.endswith(_DESCRIBING) and is_english(word)


def _may_be_a_typo(word: str) -> bool:
    is_known = singular(word) in GRAMMAR or singular(word) in goods().words
    return word.isalpha() and 3 < len(word) <= LONGEST_WORD and not is_known


def _in_a_name(before: str, word: str, after: str) -> str:
    """Even a real word is a slip where its neighbour shows it: "yoga matt", "ice marker"."""
    for name in sorted(_within(word, goods().words, 1)):
        pairs = (singular(before or "-"), name), (name, singular(after or "-"))
        if any(map(goods().named, pairs)):
            return name
    return ""


def _stocked(word: str, stock: Stock) -> str:
    stocked = stock.count(singular(word), DESCRIPTION)
    if is_english(word) or (stocked and len(word) < 7):
        return ""
    wares = [*goods().words, *TITLE_WORDS.values]
    close = _within(word, wares, 1)
    if stocked:
        # One seller's "rechargable" must not hide the rest, but a maker's name is no typo.
        close = [ware for ware in close if is_english(ware) and stock.count(ware) > stocked]
    elif not close and len(word) > 5:
        close = _within(word, wares, 2)
    return max(sorted(close), key=stock.count, default="")


def _within(word: str, choices: Iterable[str], edits: int) -> list[str]:
    """People rarely miss the first letter, and trusting it keeps "Nikes" from being "bikes"."""
    root = singular(word)
    choices = [choice for choice in choices if choice[0] == word[0] and choice != root]
    found = (
        process.extract(form, choices, scorer=OSA.distance, score_cutoff=edits, limit=None)
        for form in {word, root}
    )
    return [choice for close in found for choice, _, _ in close]
