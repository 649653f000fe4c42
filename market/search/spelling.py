"""A query's words as the store would write them: mended, joined and bound to their numbers."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby, pairwise

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA
from spellchecker import SpellChecker

from market.search.goods import goods
from market.search.grammar import LITTLE_WORDS, OCCASIONS, OPINIONS, PEOPLE, QUALIFIERS, STOP_WORDS
from market.search.segment import LONGEST_WORD
from market.search.stock import Stock
from market.search.terms import DESCRIPTION, TITLE
from market.search.words import UNITS, is_number, joined, singular, typed_tokens, words_of

MAX_TOKENS = 48
MOST_TYPOS = 8
_DESCRIBING = ("ing", "ed", "able", "ible", "less", "proof", "ful", "ly", "al", "weight")
_MAY_BE_PLURAL = re.compile(r"[a-z]{3,}[iu]s|(?!(?:1[89]|20)?[0-9]0s)[0-9]{2,}s")
"""A 6s is no 6, nor are the 80s an 80."""
GRAMMAR = PEOPLE | LITTLE_WORDS | OCCASIONS | QUALIFIERS


@dataclass(frozen=True)
class Word:
    root: str
    typed: str
    before: str
    after: str
    """The roots on either side."""
    unmended: str
    """A seller may have made the same typo."""
    bonds: tuple[str, ...]
    """Terms that stand in for the root, as it means little alone: "128gb" for both its parts."""

    @property
    def pairs(self) -> list[str]:
        """With each neighbour as one word: the "red" of "red bull" is in "Redbull"."""
        return [joined(*p) for p in ((self.before, self.root), (self.root, self.after)) if all(p)]

    @property
    def terms(self) -> set[str]:
        return {self.root, self.unmended, *self.pairs}

    @property
    def is_figure(self) -> bool:
        return bool(self.bonds) or is_number(self.root)


Words = tuple[Word, ...]


def read_words(text: str, stock: Stock) -> list[Word]:
    tokens = _rejoined(
        [_as_stocked(each, stock) for each in typed_tokens(text)[:MAX_TOKENS]], stock
    )
    typed = _mended(tokens, stock)
    roots = ["", *map(singular, typed), ""]
    chunks = ([_as_stocked(word, stock) for word in words_of(chunk)] for chunk in text.split())
    glued = {pair for chunk in chunks for pair in pairwise(chunk)}

    def is_bond(first: str, second: str) -> bool:
        if not (first and second) or is_number(first) == is_number(second):
            return False
        return (first, second) in glued or second in UNITS

    words = []
    for at, word in enumerate(typed):
        before, root, after = roots[at : at + 3]
        bonds = (joined(*pair) for pair in ((before, root), (root, after)) if is_bond(*pair))
        words.append(Word(root, word, before, after, singular(tokens[at]), tuple(bonds)))
    return words


def _as_stocked(token: str, stock: Stock) -> str:
    """Plurals that only the store can tell from names: "501s" and "Audis", but not "Prius"."""
    is_plural = _MAY_BE_PLURAL.fullmatch(token) and not stock.count(token)
    return token[:-1] if is_plural and stock.count(token[:-1]) else token


def _rejoined(tokens: list[str], stock: Stock) -> list[str]:
    """Where most sellers write one word, so does the query: "think pad" is no pad."""
    words = tokens[:1]
    for token in tokens[1:]:
        pair = singular(words[-1]), singular(token)
        is_open = (words[-1] + token).isalpha() and not STOP_WORDS & {*pair}
        if is_open and not goods().named(pair) and stock.count(whole := joined(*pair)):
            apart = stock.saying(pair[0], zone=TITLE) & stock.saying(pair[1], zone=TITLE)
            if stock.count(whole) > 2 * np.count_nonzero(apart):
                token = words.pop() + token
        words.append(token)
    return words


def _mended(words: Sequence[str], stock: Stock) -> list[str]:
    """A real word that is not stocked never becomes one that is."""
    mended = list(words)
    doubtful = [at for at, word in enumerate(words) if _may_be_a_typo(word)]
    for at in sorted(doubtful, key=lambda at: is_english(words[at]))[:MOST_TYPOS]:
        before, word, after = ["", *mended, ""][at : at + 3]
        meant = _in_a_name(before, word, after, stock) or _stocked(word, stock)
        # The singular of "hoodies" is filed as "hoody".
        mended[at] = next(filter(is_english, (meant, meant[:-1] + "ie")), meant) if meant else word
    return mended


def as_meant(question: str, text: str) -> str:
    """With each typo mended to a word of the text that it asks about."""
    known = set(words_of(text))

    def mended(found: re.Match[str]) -> str:
        word = found[0].lower()
        is_typo = _may_be_a_typo(word) and word not in known and not is_english(word)
        return min(_within(word, known, 1), default=found[0]) if is_typo else found[0]

    return re.sub(r"\w+", mended, question)


def is_english(word: str) -> bool:
    return f" {word} " in dictionary().get(word[:2], "")


@cache
def dictionary() -> dict[str, str]:
    """Words by their first two letters. As strings they take 2 MB, not 40."""
    words = sorted(filter(str.isalpha, SpellChecker().word_frequency.dictionary))
    return {key: f" {' '.join(group)} " for key, group in groupby(words, lambda word: word[:2])}


def is_noun(word: str) -> bool:
    """Brands, model numbers and describing words do not change what is being asked for."""
    is_other = word in GRAMMAR or word in OPINIONS or goods().named((word,)) & goods().topics
    return len(word) > 2 and not is_other and not word.endswith(_DESCRIBING) and is_english(word)


def _may_be_a_typo(word: str) -> bool:
    is_known = singular(word) in GRAMMAR or singular(word) in goods().words
    return word.isalpha() and 3 < len(word) <= LONGEST_WORD and not is_known


def _in_a_name(before: str, word: str, after: str, stock: Stock) -> str:
    """Even a real word is a slip where its neighbour shows it, unless a title has the two."""
    before, root, after = (singular(each or "-") for each in (before, word, after))
    for name in sorted(_within(word, goods().words, 1)):
        if goods().named((before, name)) or goods().named((name, after)):  # "yoga matt"
            return "" if stock.count(before + root) or stock.count(root + after) else name
    return ""


def _stocked(word: str, stock: Stock) -> str:
    def said(word: str) -> int:
        return stock.count(singular(word), DESCRIPTION)

    if is_english(word):
        return ""
    if (stocked := said(word)) and len(word) < 7:
        return ""
    wares = {*goods().words, *stock.words_from(word[0])}
    close = _within(word, wares, 1)
    if stocked:
        # One seller's "rechargable" must not hide the rest, but a maker's name is no typo.
        close = [ware for ware in close if is_english(ware) and stock.count(ware) > stocked]
    elif not close and len(word) > 5:
        # What is asked of a thing, such as its transmission, often stands in descriptions alone.
        english = _within(word, dictionary().get(word[:2], "").split(), 1)
        close = [each for each in english if said(each)] or _within(word, wares, 2)
    return max(sorted(close), key=lambda each: (stock.count(each), said(each)), default="")


def _within(word: str, choices: Iterable[str], edits: int) -> list[str]:
    """People rarely miss the first letter, and trusting it keeps "Nikes" from being "bikes"."""
    root = singular(word)
    choices = [choice for choice in choices if choice[0] == word[0] and choice != root]
    found = (
        process.extract(form, choices, scorer=OSA.distance, score_cutoff=edits, limit=None)
        for form in {word, root}
    )
    return [choice for close in found for choice, _, _ in close]
