"""Reading a query: the thing asked for, and what is said about it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise, takewhile

from market.search.goods import NO_KINDS, Kinds, Mention, goods
from market.search.grammar import (
    ADULTS,
    CHILDREN,
    GIFTS,
    HANDLING_VERBS,
    LINKS,
    LITTLE_WORDS,
    OCCASIONS,
    OLDEST_CHILD,
    OPINIONS,
    PLACEHOLDERS,
    QUALIFIERS,
    STOP_WORDS,
    VERBS,
)
from market.search.spelling import is_english, mend
from market.search.stock import Stock
from market.search.terms import TITLE
from market.search.words import (
    DENIED,
    UNITS,
    is_number,
    is_word,
    joined,
    singular,
    typed_tokens,
    words_of,
)

MAX_TOKENS = 48
MAX_PHRASE_TOKENS = 16
MAX_ALTERNATIVES = 8
_NUMBER = "[0-9]{1,2}|two|three|four|five|six|seven|eight|nine|ten"
_AGE = re.compile(
    rf"\b(?:({_NUMBER})[ -]?(?:(?:years?|yrs?)[ -]olds?|y/?o)"
    rf"|(?:aged?|who is|turning) ({_NUMBER}))\b",
    re.IGNORECASE | re.ASCII,
)
_DESCRIBING = ("ing", "ed", "able", "ible", "less", "proof", "ful", "ly", "al", "weight")
_PEOPLE = CHILDREN | ADULTS


@dataclass(frozen=True)
class Word:
    root: str
    typed: str
    before: str
    after: str
    """The roots on either side."""
    unmended: str
    """A seller may have made the same typo."""
    bonds: tuple[str, ...]
    """Terms that stand in for the root, as it means little alone: "128gb" for both its parts."""

    @property
    def pairs(self) -> list[str]:
        """With each neighbour as one word: the "red" of "red bull" is in "Redbull"."""
        return [joined(*p) for p in ((self.before, self.root), (self.root, self.after)) if all(p)]

    @property
    def terms(self) -> set[str]:
        return {self.root, self.unmended, *self.pairs}

    @property
    def is_figure(self) -> bool:
        return bool(self.bonds) or is_number(self.root)


Words = tuple[Word, ...]


@dataclass(frozen=True)
class Query:
    words: Words = ()
    """Every word that helps to rank."""
    kinds: Kinds = NO_KINDS
    """The thing or department asked for, when it is one that we know."""
    name: Words = ()
    """The words that name the thing."""
    binding: Words = ()
    """What a match must also say: "road" in "road bike for commuting"."""
    is_need: bool = False
    """It says what the thing should do, or whom it should please, not what it is."""
    is_gift: bool = False
    objects: Kinds = NO_KINDS
    """What the thing is to be used on."""


def read_words(text: str, stock: Stock) -> list[Word]:
    tokens = _rejoined(typed_tokens(text)[:MAX_TOKENS], stock)
    typed = mend(tokens, stock)
    roots = ["", *map(singular, typed), ""]
    glued = {pair for chunk in text.split() for pair in pairwise(words_of(chunk))}

    def is_bond(first: str, second: str) -> bool:
        if not (first and second) or is_number(first) == is_number(second):
            return False
        return (first, second) in glued or second in UNITS

    words = []
    for at, word in enumerate(typed):
        before, root, after = roots[at : at + 3]
        bonds = (joined(*pair) for pair in ((before, root), (root, after)) if is_bond(*pair))
        words.append(Word(root, word, before, after, singular(tokens[at]), tuple(bonds)))
    return words


def read_phrase(text: str, stock: Stock) -> list[Words]:
    """The alternatives in a requirement, each as the words that must hold."""
    options = _split(read_words(text, stock)[:MAX_PHRASE_TOKENS], {"or"})
    kept = (tuple(word for word in option if _says_something(word)) for option in options)
    return [option for option in kept if option]


def read_query(text: str, stock: Stock) -> list[Query]:
    """One query for each thing asked for, as in "desk and chair" or "Nikon or Canon camera"."""
    text = re.sub(r"(?i)\b(?:second[ -]hand|brand new)\b", "", text)
    age = read_age(text)
    text = _AGE.sub("kid" if age is not None and age <= OLDEST_CHILD else "", text, count=1)
    words = _without_opening(read_words(text, stock))
    subject = list(takewhile(lambda word: word.root not in LINKS, words))
    parts = _split(subject, {"or", "and", ",", "&", "/"})
    if not all(map(_head, parts)):
        has_or = any(word.root == "or" for word in subject)
        parts = _sharing_a_name(_split(subject, {"or", ","})) if has_or else []
    if 1 < len(parts) <= MAX_ALTERNATIVES:
        return [_read([*part, *words[len(subject) :]]) for part in parts]
    return [_read(words)]


def read_age(text: str) -> int | None:
    """The 7 of "for a 7 year old", but not of "7 year old laptop"."""
    if not (said := _AGE.search(text)) or goods().head(words_of(text[said.end() :])[:2]):
        return None
    return int(singular((said[1] or said[2]).lower()))


def is_noun(word: str) -> bool:
    """Brands, model numbers and describing words do not change what is being asked for."""
    return (
        len(word) > 2
        and word not in QUALIFIERS | OPINIONS | LITTLE_WORDS | _PEOPLE
        and not word.endswith(_DESCRIBING)
        and not goods().named((word,)) & goods().topics
        and is_english(word)
    )


def _rejoined(tokens: list[str], stock: Stock) -> list[str]:
    """Where most sellers write one word, so does the query: "think pad" is no pad."""
    words = tokens[:1]
    for token in tokens[1:]:
        pair = singular(words[-1]), singular(token)
        is_open = (words[-1] + token).isalpha() and not STOP_WORDS & {*pair}
        if is_open and not goods().named(pair) and stock.count(whole := joined(*pair)):
            apart = (stock.zones(pair[0]) >= TITLE) & (stock.zones(pair[1]) >= TITLE)
            if stock.count(whole) > 2 * apart.sum():
                token = words.pop() + token
        words.append(token)
    return words


def _read(words: list[Word]) -> Query:
    words = [word for word in words if is_word(word.root)]
    mentions = goods().mentions(_roots(words))
    named = {word for m in mentions if m.end - m.start > 1 for word in words[m.start : m.end]}
    is_gift = any(word.root in GIFTS for word in words if word not in named)
    dropped = LITTLE_WORDS | ADULTS | GIFTS | OCCASIONS if is_gift else LITTLE_WORDS
    subject: list[Word] = []
    context: list[tuple[str, Word]] = []
    link = ""
    for word in words:
        if word.root in LINKS and word not in named:
            link = word.root
        elif word in named or word.bonds or word.root not in dropped:
            if link in ("", "by", "from") and not context:
                subject.append(word)
            else:
                context.append((link, word))
    if not context and OPINIONS.issuperset(_roots(subject)) and PLACEHOLDERS & set(_roots(words)):
        return Query()  # "something nice"
    query = Query((*subject, *(word for _, word in context)), is_gift=is_gift)
    if not subject or _starts_with_verb(subject, words) or _PEOPLE.issuperset(_roots(subject)):
        return _as_need(query, is_for=not subject and "to" not in _roots(words))
    head = _head(subject) or _topic(subject)
    if head is None and (is_gift or words[0].root == "something"):
        return _as_need(query, is_for=True)
    return _as_thing(query, subject, context, head)


def _as_thing(
    query: Query, subject: list[Word], context: list[tuple[str, Word]], head: Mention | None
) -> Query:
    if head:
        kinds, name = head.kinds, subject[head.start : head.end]
        for _, word in context:
            # A "bed for my dog" is a dog bed, but a "bike for exercise" is any bike.
            is_activity = goods().named((word.root,)) & (goods().topics - {"pet", "baby"})
            if not is_activity and (narrower := goods().named(_roots([word, *name]))):
                kinds, name = narrower, [word, *name]
        if query.is_gift and kinds == {"kid"}:
            kinds = frozenset({"toy"})
    else:
        names = [w for w in subject if not w.is_figure and w.root not in QUALIFIERS | OPINIONS]
        kinds, name = NO_KINDS, (names or subject)[-1:]
    is_accessory = kinds <= goods().accessories
    binding = subject + [
        word
        for link, word in context
        if link in ("with", "by", "of")
        or (link == "for" and (is_accessory or word.root in ("kid", "child", "adult")))
        or (link == "in" and (is_number(word.root) or word.root in QUALIFIERS))
    ]
    binding = [word for word in binding if word not in name and word.root not in OPINIONS]
    return replace(query, kinds=kinds, name=tuple(name), binding=tuple(binding))


def _as_need(query: Query, *, is_for: bool) -> Query:
    wishes = tuple(word for word in query.words if word.root not in _PEOPLE)
    if not wishes:
        if CHILDREN.isdisjoint(_roots(query.words)):
            return Query(query.words, name=query.words[:1])
        return Query(query.words, frozenset({"toy" if query.is_gift else "kid"}))
    if (is_for or len(wishes) == 1) and (topic := _topic(wishes)):
        return Query(query.words, topic.kinds)
    # "Something for my bike" is no bike, but a "gift for a guitar player" may be a guitar.
    objects = NO_KINDS
    if (is_for and not query.is_gift) or wishes[0].root in HANDLING_VERBS:
        objects = NO_KINDS.union(*(m.kinds for m in goods().mentions(_roots(wishes))))
        objects |= goods().with_narrower(objects - goods().topics)
    return Query(wishes, is_need=True, is_gift=query.is_gift, objects=objects)


def _starts_with_verb(subject: list[Word], words: list[Word]) -> bool:
    """Many verbs also describe a thing: "work boots", "iron skillet", "water bottle"."""
    verb = subject[0]
    first = next(goods().mentions(_roots(words[words.index(verb) :])), None)
    if verb.typed not in VERBS or (first and not first.start and first.end >= min(len(subject), 2)):
        return False
    if len(subject) == 1:
        return bool(verb.after)
    return verb.after in STOP_WORDS or not _head(subject[1:])


def _head(words: Sequence[Word]) -> Mention | None:
    return goods().head(_roots(words))


def _topic(words: Sequence[Word]) -> Mention | None:
    roots = _roots(words)
    topics = [m for m in goods().mentions(roots) if m.kinds <= goods().topics]
    # In "garden party tent" or "office politics" the department only describes something else.
    return next((m for m in reversed(topics) if not any(map(is_noun, roots[m.end :]))), None)


def _sharing_a_name(parts: list[list[Word]]) -> list[list[Word]]:
    """The camera of "Nikon or Canon camera" is Nikon's too, and so with "iPhone 12 or 13"."""
    name: list[Word] = []
    if parts and (head := _head(parts[-1])) and head.start:
        name = parts[-1][head.start :]
    elif parts and (head := _head(parts[0])) and head.end < len(parts[0]):
        name = parts[0][head.start : head.end]
    return [part if _head(part) else part + name for part in parts]


def _without_opening(words: list[Word]) -> list[Word]:
    """Drops "I am looking for" and "new in", but not "something for", which states a need."""
    opening = _roots(list(takewhile(lambda word: word.root in LITTLE_WORDS - PLACEHOLDERS, words)))
    if opening[-1:] == ("to",):
        return words
    return words[max((at + 1 for at, root in enumerate(opening) if root in LINKS), default=0) :]


def _says_something(word: Word) -> bool:
    is_empty = word.root.lstrip(DENIED) in STOP_WORDS or word.root in ("one", "size", "anything")
    return is_word(word.root) and (bool(word.bonds) or not is_empty)


def _split(words: list[Word], joints: set[str]) -> list[list[Word]]:
    runs = groupby(words, lambda word: word.root in joints)
    return [list(run) for is_joint, run in runs if not is_joint]


def _roots(words: Sequence[Word]) -> tuple[str, ...]:
    return tuple(word.root for word in words)
