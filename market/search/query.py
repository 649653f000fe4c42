"""Reading a query: the thing asked for, and what is said about it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, dropwhile, groupby, takewhile

from market.places.gazetteer import town_name
from market.search import grammar
from market.search.criteria import MAX_QUERY_LENGTH, Search
from market.search.goods import NO_KINDS, Kinds, Mention, goods
from market.search.grammar import LINKS, LITTLE_WORDS, OPINIONS, PEOPLE, QUALIFIERS, STOP_WORDS
from market.search.spelling import Word, Words, is_english, is_noun, read_words
from market.search.stock import Stock
from market.search.terms import SKU, WHOLE_TITLE
from market.search.words import fold, is_number, is_word, singular, words_of

MAX_PHRASES = 12
MAX_PHRASE_TOKENS = 16
MAX_ALTERNATIVES = 8
OLDEST_CHILD = 12
_IDLE = STOP_WORDS | {"one", "size", "anything"}
_AGE = re.compile(
    r"(?ai)\b(?:([0-9]{1,2}|two|three|four|five|six|seven|eight|nine|ten)[ -]?"
    r"(?:(?:years?|yrs?)[ -]olds?|y/?o)|(?:aged?|who is|turning) ([0-9]{1,2}))\b"
)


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
    objects: Kinds = NO_KINDS
    """What the thing is to be used on."""


class Wanted:
    """A search's words, read."""

    def __init__(self, search: Search, stock: Stock) -> None:
        text = search.query[:MAX_QUERY_LENGTH].strip()
        self.typed = " ".join((*search.required[:MAX_PHRASES], text))[-MAX_QUERY_LENGTH:]
        self.age = childs_age(text)
        plain = _AGE.sub("" if self.age is None else "kid", text, count=1)
        self.queries = [query for query in _read_query(plain, stock) if query.words]
        """Alternatives. None of them means anything at all: "stuff", "a gift for my aunt"."""
        words = words_of(text)
        title = WHOLE_TITLE + " ".join(words)
        if text and not self.queries and (not words or (len(words) > 1 and stock.count(title))):
            self.queries = [Query()]  # "???" is nothing, and "The Who" is a title.
        self.exact = [title] if words and self.queries else []
        """Terms that make a match by themselves."""
        if self.queries and not is_english(text.lower()):
            self.exact.append(SKU + fold(text))
        required = (_read_phrase(p, stock, _IDLE | OPINIONS) for p in search.required[:MAX_PHRASES])
        self.required = [phrase for phrase in required if phrase and all(phrase)]
        excluded = (_read_phrase(phrase, stock, _IDLE) for phrase in search.excluded[:MAX_PHRASES])
        self.excluded = list(filter(None, chain(*excluded)))
        options = chain(*(fold(p).split(" or ") for p in search.excluded[:MAX_PHRASES]))
        names = {town_name(option) for option in options}
        self.unwanted_towns = names - QUALIFIERS - goods().words - {""}
        """What is excluded may be where a listing is, but "not orange" is not about Orange."""
        asked = chain((query.words for query in self.queries), *self.required)
        self.words = tuple({word.root: word for option in asked for word in option}.values())
        meant = {word.unmended: word.typed for word in self.words if word.unmended != word.root}
        mended = re.sub(r"[^\W\d_]+", lambda m: meant.get(singular(m[0]), m[0]), fold(self.typed))
        self.text = " ".join(dropwhile(lambda w: singular(w) in LITTLE_WORDS, mended.split()))
        """What to embed: "I am looking for a" is no part of the meaning."""


def _listed(text: str, stock: Stock) -> list[Word]:
    """Its words, with the "or" that "bose jbl sony" leaves out. A title may say "LG Google"."""
    words = []
    for word in read_words(text, stock):
        if goods().are_rivals(word.before, word.root) and not stock.count(word.pairs[0]):
            words.append(Word("or", "or", word.before, word.root, "or", ()))
        words.append(word)
    return words


def _read_phrase(text: str, stock: Stock, idle: frozenset[str]) -> list[Words]:
    """The alternatives in a requirement, each as the words that must hold."""
    words = _listed(text[:MAX_QUERY_LENGTH], stock)[:MAX_PHRASE_TOKENS]
    words = [word for word in words if is_word(word.root)]
    return [tuple(w for w in ws if w.bonds or w.root not in idle) for ws in _split(words, {"or"})]


def _read_query(text: str, stock: Stock) -> list[Query]:
    """One query for each thing asked for, as in "desk and chair" or "Nikon or Canon camera"."""
    text = re.sub(r"(?i)\b(?:second[ -]hand|brand new)\b", "", text)
    words = _listed(text, stock)
    # "I am looking for" says nothing, but "something for" and "I want to" state a need.
    opening = list(takewhile((LITTLE_WORDS - grammar.PLACEHOLDERS).__contains__, _roots(words)))
    links = [at for at, root in enumerate(opening) if root in LINKS]
    if links and opening[-1] != "to":
        del words[: links[-1] + 1]
    subject = list(takewhile(lambda word: word.root not in LINKS, words))
    parts = _split(subject, {"or", "and", ",", "&", "/"})
    if not all(map(_head, parts)):
        joints = {"or", ","} if "or" in _roots(subject) else set()
        if all(len(w.before) > 1 < len(w.after) for w in subject if w.root == "/"):  # Not "a/c".
            joints.add("/")
        parts = _sharing_a_name(_split(subject, joints))
    if 1 < len(parts) <= MAX_ALTERNATIVES:
        return [_read([*part, *words[len(subject) :]]) for part in parts]
    return [_read(words)]


def _read(words: list[Word]) -> Query:
    words = [word for word in words if is_word(word.root)]
    mentions = goods().mentions(_roots(words))
    named = {word for m in mentions if m.end - m.start > 1 for word in words[m.start : m.end]}
    is_gift = any(word.root in grammar.GIFTS for word in words if word not in named)
    dropped = LITTLE_WORDS | grammar.ADULTS | grammar.OCCASIONS if is_gift else LITTLE_WORDS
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
    asked = (*subject, *(word for _, word in context))
    wishes = tuple(word for word in asked if word.root not in PEOPLE)
    if OPINIONS.issuperset(_roots(asked)) and grammar.PLACEHOLDERS & set(_roots(words)):
        return Query()  # "something nice"
    if not wishes and not grammar.CHILDREN.isdisjoint(_roots(asked)):
        return Query(asked, frozenset({"toy" if is_gift else "kid"}))
    if not wishes:
        return Query(asked, name=asked[:1])
    if not PEOPLE.issuperset(_roots(subject)) and not _starts_with_verb(subject, words):
        head = _head(subject) or _topic(subject)
        if head or not (is_gift or words[0].root == "something"):
            return _as_thing(subject, context, head)
    is_for = "to" not in _roots(words) and not _starts_with_verb(subject, words)
    if (is_for or len(wishes) == 1) and (topic := _topic(wishes)):
        return Query(asked, topic.kinds)
    # "Something for my bike" is no bike, but a "gift for a guitar player" may be a guitar.
    is_owned = (is_for and not is_gift) or wishes[0].root in grammar.HANDLING_VERBS
    owned = NO_KINDS.union(*(m.kinds for m in goods().mentions(_roots(wishes)) if is_owned))
    owned |= goods().with_narrower(owned - goods().topics)
    return Query(wishes, is_need=True, objects=owned)


def _as_thing(subject: list[Word], context: list[tuple[str, Word]], head: Mention | None) -> Query:
    names = [w for w in subject if not w.is_figure and w.root not in QUALIFIERS | OPINIONS]
    kinds, name = NO_KINDS, (names or subject)[-1:]
    if head:
        kinds, name = head.kinds, subject[head.start : head.end]
        for _, word in context:
            # A "bed for my dog" is a dog bed, but a "bike for exercise" is any bike.
            is_activity = goods().named((word.root,)) & (goods().topics - {"pet", "baby"})
            if not is_activity and (narrower := goods().named(_roots([word, *name]))):
                kinds, name = narrower, [word, *name]
    is_accessory, words = kinds <= goods().accessories, (*subject, *(word for _, word in context))
    owners = goods().with_broader(k for m in goods().mentions(_roots(words)) for k in m.kinds)
    if "cover" in kinds and owners & {"phone", "tablet", "e reader"}:
        kinds |= {"case"}  # A case will do here, but not for a guitar or a car.
    binding = subject + [
        word
        for link, word in context
        if link in ("with", "by", "of")
        or (link == "for" and (is_accessory or word.root in ("kid", "child", "adult")))
        or (link == "in" and (is_number(word.root) or word.root in QUALIFIERS))
    ]
    binding = [word for word in binding if word not in name and word.root not in OPINIONS]
    return Query(words, kinds, tuple(name), tuple(binding))


def _starts_with_verb(subject: list[Word], words: list[Word]) -> bool:
    """Many verbs also describe a thing: "work boots", "iron skillet", "water bottle"."""
    if not subject or (verb := subject[0]).typed not in grammar.VERBS or not verb.after:
        return False
    first = next(goods().mentions(_roots(words[words.index(verb) :])), None)
    is_name = first and not first.start and first.end >= min(len(subject), 2)
    return not is_name and (verb.after in STOP_WORDS or not _head(subject[1:]))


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


def childs_age(text: str) -> int | None:
    """The 7 of "for a 7 year old", but not of "7 year old laptop"."""
    if not (said := _AGE.search(text)) or goods().head(words_of(text[said.end() :])[:2]):
        return None
    return age if (age := int(singular((said[1] or said[2]).lower()))) <= OLDEST_CHILD else None


def _split(words: list[Word], joints: set[str]) -> list[list[Word]]:
    runs = groupby(words, lambda word: word.root in joints)
    return [list(run) for is_joint, run in runs if not is_joint]


def _roots(words: Sequence[Word]) -> tuple[str, ...]:
    return tuple(word.root for word in words)
