"""The listings whose titles a chat message mentions."""

import math

import numpy as np

from market.models import Listing
from market.search.codes import KINDS, Numbers
from market.search.columns import Stock
from market.search.goods import goods
from market.search.grammar import LITTLE_WORDS
from market.search.results import within
from market.search.spelling import mend
from market.search.stock import current_stock
from market.search.words import singular, words_of

MAX_WORDS = 40
NUMBER_WEIGHT = 0.3


def word_matches(text: str, limit: int) -> list[Listing]:
    """For sale, best first: rare words count most, and a thing beats its accessories."""
    stock = current_stock()
    words = _read(text, stock)
    scores = np.zeros(len(stock.ids))
    # A number is usually a price, so it only tells apart listings that a word has found.
    for word in sorted(_telling(words), key=str.isdigit):
        rows = stock.titled(word)
        if word.isdigit():
            scores[rows & (scores > 0)] += NUMBER_WEIGHT
        else:
            scores[rows] += 1 + 1 / math.log2(np.count_nonzero(rows) + 2)
    found = np.flatnonzero(scores)
    named = frozenset(kind for mention in goods().mentions(words) for kind in mention.kinds)
    scores = scores[found] + ~KINDS.where(stock.kinds[found], named.isdisjoint)
    best = found[np.lexsort((stock.ids[found], stock.length[found], -scores))[: max(limit, 0)]]
    return _listings(stock.ids[best])


def singled_out(text: str, *, most: int, fewest_words: int) -> list[Listing]:
    """The titles that have most of the message's words, or none if more than `most` do.

    "Road bike" names one listing in a small store, and a kind of thing in a large one.
    """
    stock = current_stock()
    counts = np.zeros(len(stock.ids), np.int8)
    for word in _telling(_read(text, stock)):
        if not word.isdigit():
            counts += stock.titled(word)
    ids = stock.ids[counts >= counts.max(initial=max(fewest_words, 1))]
    return _listings(ids) if len(ids) <= most else []


def is_in_a_title(*words: str) -> bool:
    """Whether one listing for sale has all of these words in its title."""
    stock = current_stock()
    return bool(within(stock, map(stock.titled, words)).any())


def _read(text: str, stock: Stock) -> list[str]:
    return [singular(word) for word in mend(words_of(text[:2000])[:MAX_WORDS], stock)]


def _telling(words: list[str]) -> list[str]:
    return [word for word in dict.fromkeys(words) if word not in LITTLE_WORDS and len(word) > 1]


def _listings(ids: Numbers) -> list[Listing]:
    found = Listing.objects.in_bulk(ids.tolist())
    return [found[pk] for pk in ids.tolist() if pk in found]
