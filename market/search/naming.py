"""Which listings a name, or a whole chat message, speaks of. The words are read as a search's."""

import math
from collections.abc import Sequence
from decimal import Decimal
from functools import reduce
from itertools import compress
from operator import or_

import numpy as np

from market.listings.models import Listing
from market.listings.queries import listings_by_id
from market.search.criteria import Search
from market.search.embedder import similarities
from market.search.goods import goods
from market.search.grammar import LITTLE_WORDS
from market.search.judging import judge
from market.search.keeper import current_stock
from market.search.order import Order
from market.search.spelling import Word, read_words
from market.search.stock import Stock
from market.search.terms import TITLE
from market.search.words import is_number, is_word

CLEAR_LEAD = 0.07
"""How much closer in meaning one title must be than the next, to be taken without asking."""
MAX_MESSAGE = 2000
_BY_ZONE = np.array([0, 0.4, 0.9, 1])


def best_named(name: str, listings: Sequence[Listing]) -> list[Listing]:
    """The one listing that the name singles out, else all that it fits equally, in their order.

    Where none fits every word, those that fit most. Empty when none fits any.
    """
    stock = Stock.of(listings)
    verdict = judge(Search(query=name), stock)
    wanted, scores = verdict.wanted, np.zeros(len(listings))
    for word in wanted.words:
        zones = verdict.zones(word)
        # A word that few listings share says most about which one is meant.
        scores += _BY_ZONE[zones] * (1 + 1 / max(int(np.count_nonzero(zones)), 1))
        if word.before and is_number(word.root):  # The 9 of "size 9".
            scores += _BY_ZONE[1] * stock.saying(word.pairs[0])
    if wanted.queries and verdict.matches.any():
        rows = verdict.matches
        # "Your bike" fits a bicycle as well as it does a bike.
        if not any(query.binding for query in wanted.queries) and verdict.things[rows].all():
            return list(compress(listings, rows))
    else:
        rows = verdict.things if verdict.things.any() else scores > 0
    if not rows.any():
        return []
    best = list(compress(listings, rows & (scores > scores[rows].max() - 0.01)))
    is_open = len(best) > 1 and not verdict.matches.any()
    if is_open and (closeness := similarities(name, [listing.title for listing in best])):
        return list(compress(best, np.array(closeness) > max(closeness) - CLEAR_LEAD))
    return best


def holds_every_word(name: str, listing: Listing) -> bool:
    stock = Stock.of([listing])
    words = _telling(name, stock)
    return bool(words) and bool(judge(Search(), stock).holding(words).all())


def is_titled(name: str, title: str) -> bool:
    return bool(title) and holds_every_word(name, Listing(pk=0, title=title, price=Decimal(0)))


def word_matches(text: str, limit: int) -> list[Listing]:
    """For sale, best first: rare words count most, and a thing beats its accessories."""
    stock = current_stock()
    words = _telling(text, stock)
    said = [stock.saying(*word.terms, zone=TITLE) for word in words]
    # A number is usually a price, so it only tells apart listings that a word has found.
    found = reduce(or_, compress(said, (not is_number(w.root) for w in words)), stock.none())
    named = {kind for each in goods().mentions([w.root for w in words]) for kind in each.kinds}
    rows = np.flatnonzero(found)
    scores = stock.having("kinds", named.intersection).take(rows).astype(float)
    for each in (each.take(rows) for each in said):
        scores += each * (1 + 1 / math.log2(np.count_nonzero(each) + 2))
    ids = stock.at("id", rows)
    return listings_by_id(Order(ids, -scores, stock.at("length", rows), ids).page(0, limit))


def singled_out(text: str, *, most: int, fewest_words: int) -> list[Listing]:
    """The titles that have most of the message's words, or none if more than `most` do.

    "Road bike" names one listing in a small store, and a kind of thing in a large one.
    """
    stock = current_stock()
    words = [word for word in _telling(text, stock) if not is_number(word.root)]
    if len(words) < fewest_words:
        return []
    counts = np.zeros(len(stock.live), np.int8)
    for word in words:
        counts += stock.saying(*word.terms, zone=TITLE).view(np.int8)
    rows = np.flatnonzero(counts >= counts.max(initial=max(fewest_words, 1)))
    return listings_by_id(sorted(stock.at("id", rows).tolist())) if len(rows) <= most else []


def _telling(text: str, stock: Stock) -> list[Word]:
    words = read_words(text[:MAX_MESSAGE], stock)
    telling = (w for w in words if is_word(w.root) and w.root not in LITTLE_WORDS)
    return list({w.root: w for w in telling if len(w.root) > 1 or w.is_figure}.values())
