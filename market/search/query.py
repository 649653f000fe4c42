"""Reading a query: the thing asked for, and what is said about it."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

from market.search.ages import take_age
from market.search.columns import Stock
from market.search.goods import NO_KINDS, Kinds, Mention, Name, goods
from market.search.grammar import (
    ADULTS,
    CHILDREN,
    FILLERS,
    GIFTS,
    HANDLING_VERBS,
    JOINS,
    LINKS,
    LITTLE_WORDS,
    OCCASIONS,
    PLACEHOLDERS,
    QUALIFIERS,
    UNITS,
    VAGUE_NOUNS,
    as_verb,
)
from market.search.spelling import is_english, mend
from market.search.words import singular, words_of

MAX_WORDS = 16
MAX_ALTERNATIVES = 4
OLDEST_CHILD = 12
DESCRIBING = ("ing", "ed", "able", "ible", "less", "proof", "ful", "ly", "al", "weight")
ARTICLES = frozenset({"a", "the", "my", "our", "some"})
NOT_THINGS = QUALIFIERS | VAGUE_NOUNS | CHILDREN | ADULTS


@dataclass(frozen=True)
class Query:
    """All words are in the singular."""

    text: str
    """What to embed."""
    words: Name = ()
    """Every word that carries meaning."""
    kinds: Kinds = NO_KINDS
    """The thing or department asked for, when it is one that we know."""
    name: Name = ()
    """The words that name it."""
    modifiers: Name = ()
    """Words that pick a variety of it: "road" in "road bike for commuting"."""
    required: Name = ()
    """Words without which it would be another thing: "phone" in "phone case"."""
    doubts: Name = ()
    """Goods that may make it another thing: "bike" in "bike light"."""
    trailing: Name = ()
    """Nouns after the name, which probably do: "lid" in "pan lid"."""
    age: int | None = None
    for_child: bool = False
    for_adult: bool = False
    is_need: bool = False
    """It says what the thing should do, or whom it should please, not what it is."""
    is_gift: bool = False
    objects: Kinds = NO_KINDS
    """What the thing is to be used on."""

    @cached_property
    def other_words(self) -> Name:
        return tuple(word for word in self.words if word not in self.name and word not in UNITS)


def read_query(text: str, stock: Stock) -> list[Query]:
    """One query for each thing asked for, as in "desk and chair"."""
    words = mend(words_of(text.replace(",", " and "))[:MAX_WORDS], stock)
    subject = list(takewhile(lambda word: word not in LINKS, words))
    clauses = re.split(rf"\b(?:{'|'.join(JOINS)})\b", " ".join(subject))
    if 1 < len(clauses) <= MAX_ALTERNATIVES:
        parts = [_read([*clause.split(), *words[len(subject) :]]) for clause in clauses]
        if all(part.kinds for part in parts):
            return parts
    return [_read(words)] if words else []


def _read(typed: list[str]) -> Query:
    typed, age = take_age(_without_opening(typed))
    roots = [singular(word) for word in typed]
    named = {
        i for m in goods().mentions(roots) if m.end - m.start > 1 for i in range(m.start, m.end)
    }
    is_gift = any(root in GIFTS for i, root in enumerate(roots) if i not in named)
    dropped = FILLERS | ADULTS | GIFTS | OCCASIONS if is_gift else FILLERS
    kept = [i for i, root in enumerate(roots) if i in named or root not in dropped]
    cut = next((i for i in kept if roots[i] in LINKS and i not in named), len(roots))
    telling = [i for i in kept if i in named or roots[i] not in LITTLE_WORDS]
    subject = tuple(roots[i] for i in telling if i < cut)
    context = tuple(roots[i] for i in telling if i > cut)
    for_child = age <= OLDEST_CHILD if age is not None else not CHILDREN.isdisjoint(roots)
    query = Query(
        text=" ".join(typed[i] for i in kept if telling and telling[0] <= i <= telling[-1]),
        words=subject + context,
        age=age,
        for_child=for_child,
        for_adult=not for_child and (age is not None or not ADULTS.isdisjoint(roots)),
        is_gift=is_gift,
    )
    if _starts_with_verb(typed, subject, context) or (
        not subject and roots[cut : cut + 1] in (["to"], ["that"])
    ):
        return _as_need(query, use_topic=len(query.words) == 1)
    if head := goods().head(subject) or _topic(subject):
        return _as_kind(query, subject, context, head)
    if is_gift or typed[:1] == ["something"] or all(word in CHILDREN | ADULTS for word in subject):
        return _as_need(query, use_topic=True)
    return query


def _as_kind(query: Query, subject: Name, context: Name, head: Mention) -> Query:
    name, kinds = subject[head.start : head.end], head.kinds
    before, after = subject[: head.start], subject[head.end :]
    for word in context:
        # A "bed for my dog" is a dog bed, but a "bike for exercise" is any bike.
        is_activity = goods().named((word,)) & (goods().topics - {"pet", "baby"})
        if not is_activity and goods().named((word, *name)):
            name, kinds = (word, *name), goods().named((word, *name))
    required = []
    if kinds <= goods().accessories:
        required = [word for word in before + context if is_noun(word) or goods().named((word,))]
    elif kinds <= goods().topics:
        required = [word for word in before if goods().named((word,))]
    doubts = [
        word for word in before if goods().named((word,)) - goods().topics - goods().accessories
    ]
    modifiers = tuple(word for word in before + after if word not in CHILDREN | ADULTS | UNITS)
    if query.is_gift and kinds == {"kid"}:
        kinds = frozenset({"toy"})
    return replace(
        query,
        kinds=kinds,
        name=name,
        modifiers=modifiers,
        required=tuple(required),
        doubts=tuple(doubts),
        trailing=tuple(word for word in after if is_noun(word) or word in VAGUE_NOUNS),
    )


def _as_need(query: Query, *, use_topic: bool) -> Query:
    query = replace(query, is_need=True)
    wishes = tuple(word for word in query.words if word not in CHILDREN | ADULTS)
    if use_topic and (topic := _topic(wishes)):
        return replace(query, kinds=topic.kinds, name=wishes[topic.start : topic.end])
    if not wishes and query.for_child:
        kind = "toy" if query.is_gift else "kid"
        return replace(query, text="toy for a child", kinds=frozenset({kind}), name=(kind,))
    is_handled = wishes and as_verb(wishes[0]) in HANDLING_VERBS
    # "Something for my bike" is no bike, but a "gift for a guitar player" may be a guitar.
    if is_handled or (use_topic and not query.is_gift):
        named = goods().mentions(wishes[1:] if is_handled else wishes)
        query = replace(query, objects=NO_KINDS.union(*(mention.kinds for mention in named)))
    return replace(query, words=wishes)


def _topic(words: Name) -> Mention | None:
    topics = [m for m in goods().mentions(words) if m.kinds <= goods().topics]
    # In "garden party tent" or "office politics" the department only describes something else.
    return next((m for m in reversed(topics) if not any(map(is_noun, words[m.end :]))), None)


def _starts_with_verb(typed: list[str], subject: Name, context: Name) -> bool:
    if not subject or not (verb := as_verb(subject[0])):
        return False
    first = next(goods().mentions(subject + context), None)
    if first and first.start == 0 and (first.end > 1 or len(subject) == 1):
        return False  # "water bottle", "watch for men"
    if len(subject + context) == 1:
        return verb != subject[0]
    if not goods().head(subject[1:]) or not ARTICLES.isdisjoint(typed[1:2]):
        return True
    # Many verbs also describe a thing: "work boots", "iron skillet", "reading lamps".
    is_plural = subject[-1] not in typed
    takes_object = verb in HANDLING_VERBS or subject[0] == "play"
    return is_plural and takes_object and verb not in QUALIFIERS


def is_noun(word: str) -> bool:
    """Brands, model numbers and describing words do not change what is being asked for."""
    return (
        word.isalpha()
        and word not in NOT_THINGS
        and not word.endswith(DESCRIBING)
        and not goods().named((word,)) & goods().topics
        and is_english(word)
    )


def _without_opening(words: list[str]) -> list[str]:
    """Drops "I am looking for" and "new in", but not "something for", which states a need."""
    opening = list(takewhile(lambda word: singular(word) in LITTLE_WORDS - PLACEHOLDERS, words))
    if opening[-1:] == ["to"]:
        return words
    last_link = max((i for i, word in enumerate(opening) if word in LINKS), default=-1)
    return words[last_link + 1 :]
