"""The outcome of judging a query, and how listings are scored within it."""

from dataclasses import dataclass

import numpy as np

from market.search.codes import Mask, Scores
from market.search.evidence import Evidence
from market.search.query import Query

# What each sort of evidence adds to a listing's cosine similarity with the query.
TITLE_WORDS = 0.30
DESCRIPTION_WORDS = 0.15
CHILD_WANTED = 0.30
CHILD_NOT_MENTIONED = -0.12
WRONG_AGE = -0.40
SHORT_TITLE = 0.10

FOR_CHILDREN = frozenset({"kid"})


@dataclass(frozen=True)
class Verdict:
    """Rows of a stock, before any budget is applied."""

    matches: Mask
    related: Mask
    """Accessories, other varieties and passing mentions."""
    scores: Scores

    def __or__(self, other: "Verdict") -> "Verdict":
        matches = self.matches | other.matches
        is_others = other.matches | (other.related & ~matches)
        scores = np.where(is_others, other.scores, self.scores)
        return Verdict(matches, (self.related | other.related) & ~matches, scores)


def score(query: Query, evidence: Evidence, rows: Mask) -> Scores:
    """Holds only for these rows."""
    # Orders listings that are not embedded yet: the less else a title says, the better.
    total = evidence.closeness + SHORT_TITLE / (1 + evidence.stock.length)
    words = query.other_words
    for word in words:
        is_titled = evidence.is_titled(word)
        total += is_titled * (TITLE_WORDS / len(words))
        if (untitled := rows & ~is_titled).any():
            total += (untitled & evidence.holding(word)) * (DESCRIPTION_WORDS / len(words))
    for_children = CHILD_WANTED if query.for_child else CHILD_NOT_MENTIONED
    total += evidence.belongs_to(FOR_CHILDREN) * for_children
    total += evidence.wrong_age(rows) * WRONG_AGE
    return total
