"""Judging a query that names no known kind: a brand, a rare thing, a need or a gift.

A fixed threshold cannot say "we have none", since something is always nearest. So the query is also
compared with every known kind of goods, stocked or not, and a listing must hold its own against the
best of them: "something to wash clothes" is much closer to a washing machine than to any jacket.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np

from market.search.codes import KINDS, Mask, Numbers, Scores
from market.search.columns import Stock
from market.search.evidence import Evidence
from market.search.goods import Kinds, goods
from market.search.grammar import ADULTS, CHILDREN, QUALIFIERS
from market.search.query import Query, is_noun
from market.search.verdict import Verdict, score


@dataclass(frozen=True)
class Thresholds:
    """On cosine similarity with the query."""

    listing: float
    """A listing this close needs no help from its kind."""
    kind: float
    """A kind this close vouches for its listings..."""
    together: float
    """...if its similarity and theirs add up to this."""
    margin: float
    """How far a match may trail the best kind, and the best listing."""


THING = Thresholds(listing=0.50, kind=0.50, together=1.00, margin=0.12)
NEED = Thresholds(listing=0.30, kind=0.45, together=0.70, margin=0.13)
GIFT = Thresholds(listing=0.42, kind=0.55, together=0.70, margin=0.20)
FAINTEST = 0.12
TITLE_MATCH = 1.0
PART_OF_TITLE = 0.42
"""For a title that has only some of the words, such as the brand but not the model."""


def judge_by_meaning(query: Query, evidence: Evidence) -> Verdict:
    limits = GIFT if query.is_gift else NEED if query.is_need else THING
    handled = query.objects | goods().with_narrower(query.objects - goods().topics)
    kinds = {kind: c for kind, c in evidence.kind_closeness.items() if kind not in handled}
    # Departments are close to everything in them, so they neither set the bar nor get much slack.
    topics = goods().topics
    rival = max((c for kind, c in kinds.items() if kind not in topics), default=0.0)
    vouching = {
        kind: closeness
        for kind, closeness in kinds.items()
        if closeness >= max(limits.kind, rival - limits.margin / (4 if kind in topics else 1))
    }
    closeness, says_all = evidence.closeness, partial(evidence.each, evidence.says, query.words)
    rows = _candidates(query, evidence, limits, frozenset(vouching))
    support = _support(query, evidence.stock, vouching)
    titled = rows & _has_the_words(query, evidence) & (not query.objects)
    others = (rows & ~titled & ~evidence.is_one_of(handled)) & (
        ((support > 0) & (closeness >= FAINTEST) & (support + closeness >= limits.together))
        | (closeness >= max(limits.listing, rival - 2 * limits.margin))
    )
    mentions = says_all(rows & ~titled & ~others & (not handled))
    scores = score(query, evidence, titled | others | mentions)
    scores += titled * TITLE_MATCH + others * np.maximum(support, closeness)
    if titled.any():
        # Someone who names a brand that we have wants it, not what the brand is known for.
        return Verdict(titled, mentions | says_all(others), scores)
    if not others.any():
        return Verdict(mentions, others, scores)
    # Any of the things that would please will do as a gift.
    least = -1.0 if query.is_gift else scores[others].max() - limits.margin
    return Verdict(others & (scores >= least), mentions, scores)


def _candidates(query: Query, evidence: Evidence, limits: Thresholds, vouching: Kinds) -> Mask:
    telling = [word for word in query.words if not _is_qualifier(word)] or query.words
    return (
        evidence.each(evidence.holding, telling, evidence.stock.every())
        | (evidence.closeness >= min(limits.listing, PART_OF_TITLE))
        | evidence.title_belongs_to(vouching)
        | evidence.category_is(lambda name: set(name.words) & set(query.words))
    )


def _support(query: Query, stock: Stock, vouching: dict[str, float]) -> Scores:
    """How close the closest kind is that vouches for each listing."""
    named = frozenset(vouching)
    closest = [
        0.0 if named.isdisjoint(kinds) else max(map(vouching.__getitem__, kinds & named))
        for kinds in KINDS.values
    ]
    return np.array(closest, np.float32).take(stock.belongs_to if query.is_need else stock.kinds)


def _has_the_words(query: Query, evidence: Evidence) -> Mask:
    def missing(words: Iterable[str]) -> Numbers:
        counts = np.zeros(len(evidence.stock.ids), np.int8)
        for word in words:
            counts += ~evidence.is_titled(word)
        return counts

    lacks = missing(query.words)
    if query.is_need:
        return np.equal(lacks, 0)
    telling = [word for word in query.words if not _is_qualifier(word)]
    lacks_telling = missing(telling)
    is_most = (2 * lacks <= len(query.words)) & (evidence.closeness >= PART_OF_TITLE)
    is_enough = (lacks_telling == 0) | (is_most & (missing(filter(is_noun, query.words)) == 0))
    found: Mask = (lacks == 0) | ((lacks_telling < len(telling)) & is_enough)
    return found


def _is_qualifier(word: str) -> bool:
    return word in QUALIFIERS or word in CHILDREN or word in ADULTS or not word.isalpha()
