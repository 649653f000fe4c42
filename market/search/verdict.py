"""The outcome of judging a query, and how listings are scored within it."""

from dataclasses import dataclass, field

from market.search.candidates import Candidate, Evidence
from market.search.query import Query

# What each sort of evidence adds to a listing's cosine similarity with the query.
TITLE_WORDS = 0.30
DESCRIPTION_WORDS = 0.15
CHILD_WANTED = 0.30
CHILD_NOT_MENTIONED = -0.12
WRONG_AGE = -0.40
SHORT_TITLE = 0.10

FOR_CHILDREN = frozenset({"kid"})


@dataclass
class Verdict:
    """Scores by listing, before any budget is applied."""

    matches: dict[int, float] = field(default_factory=dict)
    related: dict[int, float] = field(default_factory=dict)
    """Accessories, other varieties and passing mentions."""


def score(query: Query, evidence: Evidence, candidate: Candidate) -> float:
    total = candidate.closeness
    # Orders listings that are not embedded yet: the less else a title says, the better.
    total += SHORT_TITLE / (1 + len(candidate.title.words))
    words = query.other_words
    for word in words:
        if candidate.is_titled(word):
            total += TITLE_WORDS / len(words)
        elif candidate.pk in evidence.holding(word):
            total += DESCRIPTION_WORDS / len(words)
    if candidate.belongs_to(FOR_CHILDREN):
        total += CHILD_WANTED if query.for_child else CHILD_NOT_MENTIONED
    if candidate.pk in evidence.wrong_age:
        total += WRONG_AGE
    return total
