"""How well listings answer a search: the cosine with the query, plus BM25."""

import math
from itertools import chain

import numpy as np

from market.search.goods import goods
from market.search.grammar import CHILDREN
from market.search.index import Mask, Numbers, Scores
from market.search.judging import Verdict
from market.search.query import Wanted
from market.search.terms import KIND, LEAD, TITLE, UNSUITED
from market.search.vectors import SCALE

# What each adds to the cosine at most.
WORDS_WEIGHT = 0.6
PHRASE_WEIGHT = 0.08
THING_WEIGHT = 0.05
LIKENESS_WEIGHT = 0.8
EXACT_WEIGHT = 1.0
WRONG_AGE_WEIGHT = -0.5
UNASKED_WEIGHT = -1.5

BY_ZONE = np.array([0, 0.3, 1, 1], np.float32)
LENGTH_EFFECT = 0.08
LEADERS = 3
CONTENDERS = 100
SHORTLIST = 2000
"""In a large store, so many of the best get their own cosine in place of an estimate."""
MAX_NEAR_MISSES = 24
OTHER_KIND = 0.12
WORDS_ALONE = 1.2
NEAR = 0.55
"""The fit of a near miss: its cosine, and up to 0.5 for the query's words."""
LOOSE = 0.42
"""Enough once something is near, which shows that the store has such things."""


def score(verdict: Verdict, asked: Numbers, *, is_request: bool = True) -> Scores:
    """For these rows. In a small store every listing has a say in what the best are like."""
    stock, wanted = verdict.stock, verdict.wanted
    rows = np.flatnonzero(stock.live) if stock.is_small else asked
    closeness = verdict.closeness.take(rows)
    scores: Scores = closeness + WORDS_WEIGHT * _bm25(verdict, rows)
    pairs = [word.pairs[-1] for word in wanted.words if word.after]
    bonuses = [(stock.saying(pair, zone=TITLE), PHRASE_WEIGHT / len(pairs)) for pair in pairs]
    bonuses += [(verdict.things, THING_WEIGHT), (verdict.exact, EXACT_WEIGHT)]
    bonuses += [(stock.saying(f"{UNSUITED}{wanted.age}"), WRONG_AGE_WEIGHT)]
    if is_request:
        bonuses += [(stock.saying(*_unasked(wanted), zone=LEAD), UNASKED_WEIGHT)]
    for earned, weight in bonuses:
        if earned.any():
            scores += earned.take(rows) * np.float32(weight)
    if closeness.any():
        lead = verdict.matches.take(rows) * np.float32(2)
        best = np.arange(len(rows)) if stock.is_small else _best(scores + lead, SHORTLIST)
        scores[best] += verdict.measured(rows[best]) - closeness[best]
        # What is like the best few is probably wanted too, though it is worded otherwise.
        best = best[_best(scores[best] + lead[best], CONTENDERS)]
        vectors = stock.vectors(rows[best]) / SCALE
        leaders = vectors[_best(scores[best] + lead[best], LEADERS)].mean(axis=0)
        scores[best] += LIKENESS_WEIGHT * np.maximum(np.einsum("ij,j->i", vectors, leaders), 0)
    return scores[rows.searchsorted(asked)] if stock.is_small else scores


def near_misses(verdict: Verdict, others: Mask) -> tuple[Numbers, Scores]:
    """The best of the others that are the thing, or are like it in meaning and in words."""
    stock, words, queries = verdict.stock, verdict.wanted.words, verdict.wanted.queries
    near = verdict.things | (verdict.holding(words) & verdict.may_reach(NEAR / 2))
    asked = {kind for query in queries for kind in query.kinds}
    near |= verdict.kinds_are((goods().with_broader(asked) - {"accessory"}).intersection)
    if queries and not asked and goods().words.issuperset(word.root for word in words):
        near |= verdict.answering(queries[0])  # An espresso machine, for "coffee".
    zones = [verdict.zones(word) for word in words]
    rows = np.flatnonzero((verdict.closeness >= LOOSE) | (np.maximum.reduce(zones) > 0))
    share = sum(BY_ZONE.take(each.take(rows)) for each in zones) / len(words)
    closeness = verdict.closeness.take(rows)
    best = _best(closeness + share + others.take(rows), SHORTLIST)
    closeness[best] = verdict.measured(rows[best])
    fit = np.where(closeness, closeness + share**2 / 2, share * WORDS_ALONE)
    # A washing machine is no near miss for a sewing machine.
    is_other = ~stock.saying(*(KIND + kind for kind in asked)) & verdict.kinds_are(bool)
    doubt = OTHER_KIND * is_other.take(rows) if asked else 0
    if near.any() or verdict.matches.any() or (fit - 2 * doubt >= NEAR).any():
        near[rows[fit - doubt >= LOOSE]] = True
    scores = score(verdict, rows := np.flatnonzero(near & others))
    best = _best(scores, MAX_NEAR_MISSES)
    return rows[best], scores[best]


def _unasked(wanted: Wanted) -> list[str]:
    """A plain "bike" seldom means a child's, nor a plain "phone" a landline."""
    kinds, roots = [query.kinds for query in wanted.queries], [word.root for word in wanted.words]
    asked = goods().with_broader(chain(*kinds, *(each.kinds for each in goods().mentions(roots))))
    asked |= set() if CHILDREN.isdisjoint(roots) else {"kid"}
    return [KIND + kind for kind in {"kid", "landline"} - asked if any(kinds)]


def _bm25(verdict: Verdict, rows: Numbers) -> Scores:
    """As a share of what a title with every word would get. Saying a word again adds nothing."""
    stock, most = verdict.stock, 0.0
    total = np.zeros(len(rows), np.float32)
    for word in verdict.wanted.words:
        if count := np.count_nonzero(zones := verdict.said(word)):
            rarity = math.log((stock.size + 1) / (count + 0.5))
            total, most = total + (rarity * BY_ZONE).take(zones.take(rows)), most + rarity
    length = stock.at("length", rows) / np.float32(stock.mean_length)
    total /= (most or 1) * (1 + LENGTH_EFFECT * (length - 1))
    return total


def _best(scores: Scores, count: int) -> Numbers:
    """The places of so many of the highest, in ascending order."""
    if len(scores) <= count:
        return np.arange(len(scores))
    bar = np.partition(scores, -count)[-count]
    above = np.flatnonzero(scores > bar)
    return np.sort(np.append(above, np.flatnonzero(scores == bar)[: count - len(above)]))
