"""The listings that are like a title, which is read as a title and not as a request."""

from collections.abc import Collection
from operator import not_

import numpy as np

from market.search.criteria import Search
from market.search.goods import goods
from market.search.index import Mask
from market.search.judging import ALIKE, RELATED, Verdict, judge
from market.search.keeper import current_stock
from market.search.order import Order
from market.search.ranking import score
from market.search.terms import KIND, TITLE
from market.search.titles import Title, read_title

# Chosen with bench.prices.
VOTERS, MAJORITY, VOTER_CLOSENESS = 5, 4, 0.3
MARGIN = 0.45
"""How far a listing's score may trail the best one."""


def similar_ids(title: str, limit: int, *, unwanted: Collection[int] = ()) -> list[int]:
    """The same kind of thing, for sale, most alike first. Never its accessories."""
    stock, read = current_stock(), read_title(title)
    verdict = judge(Search(query=title), stock)
    others = stock.live & ~stock.only(stock.rows_of(list(unwanted)))
    rows = np.flatnonzero(others & _alike(read, verdict, others))
    if not len(rows):
        return []
    scores = score(verdict, rows, is_request=False)
    # Where the title is only a kind's name, a sofa is as much a couch.
    is_close = (scores >= scores.max() - MARGIN) | bool(goods().named(read.tokens))
    ids = stock.at("id", rows[is_close])
    return Order(ids, -scores[is_close], -ids).page(0, limit)


def _alike(title: Title, verdict: Verdict, others: Mask) -> Mask:
    known, shelf = goods(), _shelf(verdict, others)
    close = (verdict.closeness >= ALIKE) & (shelf if shelf.any() else others)
    if not title.kinds:
        # Under Cars, a related listing is a car. Under Electronics, it may be anything.
        related = shelf & verdict.category_is(lambda c: c.kinds) & (verdict.closeness >= RELATED)
        # By meaning alone, any model number is related to any other.
        names = (word.root for word in verdict.wanted.words if not word.is_figure)
        close |= related & verdict.stock.saying(*names, zone=TITLE)
        close &= ~verdict.kinds_are(known.accessories.intersection)
        return close | verdict.matches if verdict.wanted.words else close
    alike = verdict.kinds_are(known.with_narrower(title.kinds).intersection)
    alike = alike | (close & verdict.kinds_are(not_))
    if not (alike & others).any():  # A plain bicycle will do for a mountain bike.
        alike = verdict.kinds_are((known.with_broader(title.kinds) - {"accessory"}).intersection)
    if title.kinds <= known.accessories:  # A guitar's case says nothing of a phone's.
        owners = [KIND + kind for kind in title.mentions - known.accessories - known.topics]
        is_for_it = verdict.stock.saying(*owners) if owners else verdict.may_reach(ALIKE)
        return alike & (verdict.matches | is_for_it)
    return alike


def _shelf(verdict: Verdict, others: Mask) -> Mask:
    """The listings of the category that the closest ones agree on, if they do."""
    stock, closeness = verdict.stock, verdict.closeness
    rows = np.flatnonzero(others & (closeness >= VOTER_CLOSENESS))
    voters = np.sort(rows[np.argsort(-closeness[rows])[:VOTERS]])
    for category, votes in stock.counts("category", voters).items():
        if category and votes >= MAJORITY:
            return stock.having("category", {category}.__contains__)
    return stock.none()
