"""Mending typos, without turning a real word that is not stocked into one that is."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache
from itertools import pairwise

from rapidfuzz import process
from rapidfuzz.distance import OSA
from spellchecker import SpellChecker

from market.search import fulltext
from market.search.columns import Stock
from market.search.goods import goods
from market.search.grammar import ADULTS, CHILDREN, FILLERS, LINKS, OCCASIONS, QUALIFIERS
from market.search.words import singular, spellings

LONGEST_WORD = 24
MOST_TYPOS = 6
GRAMMAR = ADULTS | CHILDREN | FILLERS | OCCASIONS | QUALIFIERS
NUMBER_AND_UNIT = re.compile(r"([0-9]+)([a-z]+)|([a-z]{3,})([0-9]+)")


def mend(words: Sequence[str], stock: Stock) -> list[str]:
    """The words as the store or the dictionary would write them."""
    words = _join_halves(words, stock)
    strange = [word for word in dict.fromkeys(words) if not is_ordinary(word)]
    stocked = _stocked(strange, stock)
    typos = [word for word in strange if word not in stocked][:MOST_TYPOS]
    mended = {word: _mend_word(word, stock) for word in typos}
    return [part for word in words for part in mended.get(word, [word])]


def is_english(word: str) -> bool:
    return f" {word} " in dictionary().get((word[0], len(word)), "")


@cache
def dictionary() -> dict[tuple[str, int], str]:
    """Words by first letter and length, commonest first. As strings they take 2 MB, not 40."""
    groups = defaultdict(list)
    counts = SpellChecker().word_frequency.dictionary
    for word in sorted(counts, key=counts.__getitem__, reverse=True):
        groups[word[0], len(word)].append(word)
    return {key: f" {' '.join(words)} " for key, words in groups.items()}


def is_ordinary(word: str) -> bool:
    """Whether it is a word in its own right, whatever the store has."""
    return (
        len(word) < 3
        or word.isdigit()
        or names_goods(word)
        or singular(word) in GRAMMAR
        or is_english(word)
    )


def names_goods(word: str) -> bool:
    """Whether it is the name of a known kind of goods, or a part of one."""
    return singular(word) in goods().words


def _stocked(words: Collection[str], stock: Stock) -> set[str]:
    titled = {word for word in words if any(map(stock.has_title_word, spellings(word)))}
    present = fulltext.known_words({f for word in set(words) - titled for f in spellings(word)})
    return titled | {word for word in words if not present.isdisjoint(spellings(word))}


def _join_halves(words: Sequence[str], stock: Stock) -> list[str]:
    """Mends "head phones" and "think pad", unless the store writes them apart too."""
    halves = {
        first + second: (first, second)
        for first, second in pairwise(words)
        if min(len(first), len(second)) > 2
        and not {first, second} & (FILLERS | LINKS)
        and not goods().named((singular(first), singular(second)))
    }
    known = {whole for whole in halves if goods().named((singular(whole),))}
    known |= {w for w in _stocked(halves, stock) if not len(fulltext.containing(halves[w]))}
    joined: list[str] = []
    for word in words:
        if joined and joined[-1] + word in known:
            joined[-1] += word
        else:
            joined.append(word)
    return joined


def _mend_word(word: str, stock: Stock) -> list[str]:
    if match := NUMBER_AND_UNIT.fullmatch(word):
        return [part for part in match.groups() if part]
    if not word.isalpha() or len(word) > LONGEST_WORD:
        return [word]
    for cut in range(2, len(word) - 1):
        if goods().named((word[:cut], singular(word[cut:]))):
            return [word[:cut], word[cut:]]
    return [_nearest(word, stock)]


def _nearest(word: str, stock: Stock) -> str:
    """People rarely miss the first letter, and trusting it keeps "Nikes" from being "bikes"."""
    first = word[0]
    names = [form for name in goods().words if name[0] == first for form in spellings(name)]
    wares = [*sorted(filter(_is_spelt_out, names)), *sorted(stock.title_words_from(first))]
    if len(word) == 3:
        wares = [ware for ware in wares if len(ware) == 4]
    english = [
        other
        for length in (len(word) + 1, len(word), len(word) - 1)
        for other in dictionary().get((first, length), "").split()
    ]
    # An ordinary word one slip away is likelier than a ware two slips away.
    for choices, edits, shortest in ((wares, 1, 3), (english, 1, 4), (wares, 2, 6)):
        if len(word) < shortest:
            break
        close = process.extract(word, choices, scorer=OSA.distance, score_cutoff=edits, limit=None)
        if close:
            return min(close, key=lambda hit: (hit[1], _sound(hit[0]) != _sound(word), hit[2]))[0]
    return next((ware for ware in wares if _sound(ware) == _sound(word)), word)


def _is_spelt_out(form: str) -> bool:
    return form in goods().words or is_english(form)


def _sound(word: str) -> str:
    return re.sub(r"(.)\1+", r"\1", word.replace("ph", "f").replace("c", "k").replace("y", "i"))
