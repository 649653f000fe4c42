"""How well each listing answers a search: its cosine with the query, plus BM25."""

import math

import numpy as np

from market.search.goods import goods
from market.search.index import Mask, Scores
from market.search.judging import Verdict
from market.search.terms import KIND, TITLE, UNSUITED

# What each adds to the cosine at most.
WORDS_WEIGHT = 0.6
PHRASE_WEIGHT = 0.08
THING_WEIGHT = 0.05
LIKENESS_WEIGHT = 0.8
EXACT_WEIGHT = 1.0
WRONG_AGE_WEIGHT = -0.5

BY_ZONE = np.array([0, 0.3, 1, 1], np.float32)
LENGTH_EFFECT = 0.08
LEADERS = 3
CONTENDERS = 100
MAX_NEAR_MISSES = 24
OTHER_KIND = 0.12
WORDS_ALONE = 1.2
NEAR = 0.55
"""The fit of a near miss: its cosine, and up to 0.5 for the query's words."""
LOOSE = 0.42
"""Enough once something is near, which shows that the store has such things."""


def score(verdict: Verdict) -> Scores:
    stock, wanted = verdict.stock, verdict.wanted
    scores: Scores = verdict.closeness + WORDS_WEIGHT * _bm25(verdict)
    for pair in (pairs := [word.pairs[-1] for word in wanted.words if word.after]):
        scores[stock.zones(pair) >= TITLE] += PHRASE_WEIGHT / len(pairs)
    scores[verdict.things] += THING_WEIGHT
    scores[verdict.exact] += EXACT_WEIGHT
    scores[stock.zones(f"{UNSUITED}{wanted.age}") > 0] += WRONG_AGE_WEIGHT
    if verdict.closeness.any():
        # What is like the best few is probably wanted too, though it is worded otherwise.
        standing = scores + 2 * verdict.matches
        contenders = _best(standing, stock.every(), CONTENDERS)
        leaders = stock.index.vectors(_best(standing, contenders, LEADERS)).mean(axis=0)
        likeness = np.einsum("ij,j->i", stock.index.vectors(contenders), leaders)
        scores[contenders] += LIKENESS_WEIGHT * np.maximum(likeness, 0)
    return scores


def near_misses(verdict: Verdict, scores: Scores, others: Mask) -> Mask:
    """The best of the others that are the thing, or are like it in meaning and in words."""
    words, queries = verdict.wanted.words, verdict.wanted.queries
    share = sum(BY_ZONE.take(verdict.zones(word)) for word in words) / len(words)
    fit = np.where(verdict.closeness, verdict.closeness + share**2 / 2, share * WORDS_ALONE)
    rows = verdict.things | (verdict.holding(words) & verdict.may_reach(NEAR / 2))
    asked = {kind for query in queries for kind in query.kinds}
    rows |= verdict.kinds_are((goods().with_broader(asked) - {"accessory"}).intersection)
    if queries and not asked and goods().words.issuperset(word.root for word in words):
        rows |= verdict.answering(queries[0])  # An espresso machine, for "coffee".
    # A washing machine is no near miss for a sewing machine.
    is_other = verdict.stock.zones(*(KIND + kind for kind in asked)) == 0
    doubt = OTHER_KIND * (is_other & verdict.kinds_are(bool)) if asked else 0
    is_stocked = (rows | verdict.matches | (fit - 2 * doubt >= NEAR)).any()
    return _best(scores, others & (rows | (fit - doubt >= LOOSE)) & is_stocked, MAX_NEAR_MISSES)


def _bm25(verdict: Verdict) -> Scores:
    """As a share of what a title with every word would get. Saying a word again adds nothing."""
    stock, most = verdict.stock, 0.0
    total = np.zeros(len(stock.ids), np.float32)
    for word in verdict.wanted.words:
        zones = stock.zones(*word.terms)
        if count := np.count_nonzero(zones):
            rarity = math.log((len(zones) + 1) / (count + 0.5))
            total, most = total + (rarity * BY_ZONE).take(zones), most + rarity
    length = stock.length * (len(total) / max(stock.length.sum(), 1))
    total /= (most or 1) * (1 + LENGTH_EFFECT * (length - 1))
    return total


def _best(scores: Scores, rows: Mask, count: int) -> Mask:
    """So many of the rows, with the highest scores."""
    places, best = np.flatnonzero(rows), np.zeros_like(rows)
    if len(places) > count:
        places = places[np.argpartition(-scores[places], count)[:count]]
    best[places] = True
    return best
