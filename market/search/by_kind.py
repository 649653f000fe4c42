"""Judging a query that names a known kind of goods, or a department.

Similarity alone cannot tell a synonym (couch, sofa) from a neighbour (violin, guitar). So each
listing is judged by what its title says it is, and embeddings decide only where the title does not.
"""

from dataclasses import replace

from market.search import fulltext
from market.search.candidates import Candidate, Evidence
from market.search.goods import Kinds, goods
from market.search.grammar import VAGUE_NOUNS
from market.search.query import Query
from market.search.verdict import DESCRIPTION_WORDS, FOR_CHILDREN, TITLE_WORDS, Verdict, score

# Thresholds on cosine similarity.
UNNAMED_THING = 0.50
"""For a title that names no kind, such as "ThinkPad T480"."""
NEARLY_THE_SAME = 0.60
"""For a title that is less specific than the query: "Chair", when an armchair is wanted."""
SAME_THING = 0.40
"""For overruling a doubt that the wording raises."""
PASSING_MENTION = 0.30
"""For a word in the description of another kind of thing."""
OTHER_NAME = 0.78
"""For taking a phrase as one more name of a kind."""


def judge_by_kind(query: Query, evidence: Evidence) -> Verdict:
    query = _reread(query, evidence)
    mentioning = fulltext.containing([query.name])
    candidates = evidence.candidates(
        evidence.titled_as(query.kinds) | mentioning | evidence.neighbours(UNNAMED_THING),
        [pk for pk, name in evidence.categories.items() if query.kinds & name.belongs_to],
    )
    for word in query.required:
        candidates = [c for c in candidates if evidence.says(c, word)]
    for word in query.doubts:
        candidates = [c for c in candidates if _is_sure(query, c) or evidence.says(c, word)]
    for word in set(query.trailing) - VAGUE_NOUNS:
        candidates = [
            c for c in candidates if c.closeness >= NEARLY_THE_SAME or evidence.says(c, word)
        ]
    narrower = goods().with_narrower(query.kinds)
    broader = goods().with_broader(query.kinds) - goods().topics
    is_topic = query.kinds <= goods().topics
    verdict, matches = Verdict(), []
    for candidate in candidates:
        is_mentioned = candidate.pk in mentioning
        if (
            candidate.belongs_to(query.kinds)
            if is_topic
            else _is_the_thing(query, candidate, narrower, broader, is_mentioned)
        ):
            matches.append(candidate)
        elif is_mentioned and _is_worth_a_look(query, evidence, candidate):
            verdict.related[candidate.pk] = score(query, evidence, candidate)
    best = _best_variety(query, matches)
    for candidate in matches:
        scores = verdict.matches if candidate.pk in best else verdict.related
        is_named = not query.kinds.isdisjoint(candidate.title.belongs_to)
        # Where the seller filed it under the department asked for, it belongs there most.
        is_filed = is_topic and query.name == candidate.category.words
        bonus = TITLE_WORDS * is_named + DESCRIPTION_WORDS * is_filed
        scores[candidate.pk] = 1 + bonus + score(query, evidence, candidate)
    return verdict


def _reread(query: Query, evidence: Evidence) -> Query:
    """A "toy railway" is neither any toy nor an accessory, but a train set by another name."""
    if not query.trailing or query.kinds <= goods().accessories:
        return query
    taken = goods().with_broader(query.kinds) | goods().topics
    closeness = {kind: c for kind, c in evidence.kind_closeness.items() if kind not in taken}
    kind = max(closeness, key=closeness.__getitem__, default=None)
    if kind is None or closeness[kind] < OTHER_NAME:
        return query
    return replace(query, kinds=frozenset({kind}), trailing=())


def _is_sure(query: Query, candidate: Candidate) -> bool:
    """A "computer desk" is a desk sooner than a "bike seat" is some kind of seat."""
    is_that_kind = not query.kinds.isdisjoint(candidate.title.kinds)
    return not candidate.is_below(SAME_THING if is_that_kind else UNNAMED_THING)


def _is_the_thing(
    query: Query, candidate: Candidate, narrower: Kinds, broader: Kinds, is_mentioned: bool
) -> bool:
    title = candidate.title
    if not narrower.isdisjoint(title.kinds):
        # A "keyboard" may or may not be a piano.
        return is_mentioned or title.kinds <= narrower or not candidate.is_below(SAME_THING)
    if is_mentioned and query.kinds <= goods().accessories:
        # A yoga mat is a "mat", though an exercise bike is no "bike".
        names = (name for kind in title.kinds for name in goods().names[kind])
        if any(name.endswith(f" {query.name[-1]}") for name in names):
            return True
    if not title.kinds:
        if candidate.belongs_to(query.kinds):
            return is_mentioned or not candidate.is_below(PASSING_MENTION)
        return candidate.closeness >= UNNAMED_THING
    return not broader.isdisjoint(title.kinds) and (
        is_mentioned or candidate.closeness >= NEARLY_THE_SAME
    )


def _is_worth_a_look(query: Query, evidence: Evidence, candidate: Candidate) -> bool:
    """For a listing that mentions the thing but is something else."""
    return all(evidence.says(candidate, word) for word in query.modifiers) and (
        query.name[-1] in candidate.title.words or not candidate.is_below(PASSING_MENTION)
    )


def _best_variety(query: Query, matches: list[Candidate]) -> set[int]:
    """A qualifier narrows the matches only when some listing has it."""
    if query.for_child:
        matches = [c for c in matches if c.belongs_to(FOR_CHILDREN)] or matches
    elif query.for_adult:
        matches = [c for c in matches if not c.belongs_to(FOR_CHILDREN)] or matches
    if not query.modifiers:
        return {c.pk for c in matches}
    counts = {c.pk: sum(map(c.is_titled, query.modifiers)) for c in matches}
    most = max(counts.values(), default=0)
    return {pk for pk, count in counts.items() if count == most}
