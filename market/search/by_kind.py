"""Judging a query that names a known kind of goods, or a department.

Similarity alone cannot tell a synonym (couch, sofa) from a neighbour (violin, guitar). So each
listing is judged by what its title says it is, and embeddings decide only where the title does not.
"""

from dataclasses import replace

import numpy as np

from market.search.codes import Mask
from market.search.evidence import Evidence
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
    is_mentioned = evidence.holding(*query.name)
    is_topic = query.kinds <= goods().topics
    things = evidence.belongs_to(query.kinds) if is_topic else _is_the_thing(query, evidence)
    fitting = _fits_the_wording(query, evidence, things | is_mentioned)
    things = things & fitting
    mentions = _is_worth_a_look(query, evidence, fitting & ~things)
    matches = _best_variety(query, evidence, things)
    bonus = 1 + TITLE_WORDS * evidence.title_belongs_to(query.kinds)
    if is_topic:
        # Where the seller filed it under the department asked for, it belongs there most.
        bonus += DESCRIPTION_WORDS * evidence.category_is(lambda name: name.words == query.name)
    scores = score(query, evidence, things | mentions) + things * bonus
    return Verdict(matches, mentions | (things & ~matches), scores)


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


def _fits_the_wording(query: Query, evidence: Evidence, rows: Mask) -> Mask:
    rows = evidence.each(evidence.says, query.required, rows)
    if query.doubts:
        # A "computer desk" is a desk sooner than a "bike seat" is some kind of seat.
        is_sure = evidence.may_reach(UNNAMED_THING) | (
            evidence.is_one_of(query.kinds) & evidence.may_reach(SAME_THING)
        )
        rows = (rows & is_sure) | evidence.each(evidence.says, query.doubts, rows & ~is_sure)
    is_near = evidence.closeness >= NEARLY_THE_SAME
    trailing = set(query.trailing) - VAGUE_NOUNS
    return (rows & is_near) | evidence.each(evidence.says, trailing, rows & ~is_near)


def _is_the_thing(query: Query, evidence: Evidence) -> Mask:
    narrower = goods().with_narrower(query.kinds)
    broader = goods().with_broader(query.kinds) - goods().topics
    is_mentioned, closeness = evidence.holding(*query.name), evidence.closeness
    is_narrower = evidence.is_one_of(narrower)
    # A "keyboard" may or may not be a piano.
    things = is_narrower & (
        is_mentioned | evidence.kinds_are(narrower.issuperset) | evidence.may_reach(SAME_THING)
    )
    if query.kinds <= goods().accessories:
        # A yoga mat is a "mat", though an exercise bike is no "bike".
        things |= is_mentioned & evidence.is_one_of(_kinds_ending_in(query.name[-1]))
    is_unnamed, is_filed = ~evidence.kinds_are(bool), evidence.belongs_to(query.kinds)
    things |= is_unnamed & is_filed & (is_mentioned | evidence.may_reach(PASSING_MENTION))
    things |= is_unnamed & (closeness >= UNNAMED_THING)
    is_broader = evidence.is_one_of(broader) & ~is_narrower
    return things | (is_broader & (is_mentioned | (closeness >= NEARLY_THE_SAME)))


def _kinds_ending_in(word: str) -> Kinds:
    names = goods().names.items()
    return frozenset(kind for kind, each in names if any(n.endswith(f" {word}") for n in each))


def _is_worth_a_look(query: Query, evidence: Evidence, rows: Mask) -> Mask:
    """For listings that mention the thing but are something else."""
    rows = rows & (evidence.stock.titled(query.name[-1]) | evidence.may_reach(PASSING_MENTION))
    return evidence.each(evidence.says, query.modifiers, rows)


def _best_variety(query: Query, evidence: Evidence, matches: Mask) -> Mask:
    """A qualifier narrows the matches only when some listing has it."""
    if query.for_child or query.for_adult:
        for_children = evidence.belongs_to(FOR_CHILDREN)
        suited = matches & (for_children if query.for_child else ~for_children)
        matches = suited if suited.any() else matches
    if not query.modifiers or not matches.any():
        return matches
    counts = np.zeros(len(matches), np.int8)
    for word in query.modifiers:
        counts += evidence.is_titled(word)
    best: Mask = matches & (counts == counts[matches].max())
    return best
