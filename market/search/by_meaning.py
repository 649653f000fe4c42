"""Judging a query that names no known kind: a brand, a rare thing, a need or a gift.

A fixed threshold cannot say "we have none", since something is always nearest. So the query is also
compared with every known kind of goods, stocked or not, and a listing must hold its own against the
best of them: "something to wash clothes" is much closer to a washing machine than to any jacket.
"""

from dataclasses import dataclass

from market.search.candidates import Candidate, Evidence
from market.search.goods import goods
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
    telling = [word for word in query.words if not _is_qualifier(word)] or query.words
    candidates = evidence.candidates(
        set.intersection(*map(evidence.holding, telling))
        | evidence.neighbours(min(limits.listing, PART_OF_TITLE))
        | evidence.titled_as(vouching),
        [pk for pk, name in evidence.categories.items() if set(name.words) & set(query.words)],
    )
    titled, others, mentions = {}, {}, {}
    for candidate in candidates:
        title, closeness = candidate.title, candidate.closeness
        vouchers = vouching.keys() & (title.belongs_to if query.is_need else title.kinds)
        support = max(map(vouching.__getitem__, vouchers), default=0.0)
        if _has_the_words(query, candidate) and not query.objects:
            titled[candidate.pk] = TITLE_MATCH + score(query, evidence, candidate)
        elif handled.isdisjoint(title.kinds) and (
            (support and closeness >= FAINTEST and support + closeness >= limits.together)
            or (closeness >= limits.listing and closeness >= rival - 2 * limits.margin)
        ):
            others[candidate.pk] = score(query, evidence, candidate) + max(support, closeness)
        elif not handled and all(evidence.says(candidate, word) for word in query.words):
            mentions[candidate.pk] = score(query, evidence, candidate)
    if titled:
        # Someone who names a brand that we have wants it, not what the brand is known for.
        return Verdict(titled, mentions | _saying_all(query, evidence, candidates, others))
    if not others:
        return Verdict(mentions)
    # Any of the things that would please will do as a gift.
    least = -1.0 if query.is_gift else max(others.values()) - limits.margin
    return Verdict({pk: total for pk, total in others.items() if total >= least}, mentions)


def _has_the_words(query: Query, candidate: Candidate) -> bool:
    missing = [word for word in query.words if not candidate.is_titled(word)]
    if not missing:
        return True
    if query.is_need or all(_is_qualifier(word) for word in query.words if word not in missing):
        return False
    if all(map(_is_qualifier, missing)):
        return True
    is_most = 2 * len(missing) <= len(query.words)
    return is_most and candidate.closeness >= PART_OF_TITLE and not any(map(is_noun, missing))


def _is_qualifier(word: str) -> bool:
    return word in QUALIFIERS or word in CHILDREN or word in ADULTS or not word.isalpha()


def _saying_all(
    query: Query, evidence: Evidence, candidates: list[Candidate], scores: dict[int, float]
) -> dict[int, float]:
    return {
        c.pk: scores[c.pk]
        for c in candidates
        if c.pk in scores and all(evidence.says(c, word) for word in query.words)
    }
