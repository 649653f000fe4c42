"""Which listings are the thing asked for, and which of those meet every requirement.

Similarity alone cannot tell a synonym (couch, sofa) from a neighbour (violin, guitar), or a thing
from its accessory. So a listing is judged by what its title says that it is, and by its meaning
only where the title or the query names no kind of goods that we know.
"""

import re
from collections.abc import Callable
from functools import reduce
from itertools import chain, dropwhile
from operator import or_

import numpy as np

from market.search.criteria import MAX_QUERY_LENGTH, Search
from market.search.evidence import Categories, Evidence, read_categories
from market.search.goods import Kinds, goods
from market.search.grammar import LITTLE_WORDS, OPINIONS
from market.search.index import Mask, Zones
from market.search.query import Query, Words, read_phrase, read_query
from market.search.spelling import is_english, is_noun
from market.search.stock import Stock
from market.search.terms import DESCRIPTION, KIND, LEAD, SKU, WHOLE_TITLE
from market.search.words import fold, singular, words_of

MAX_PHRASES = 12
# Thresholds on the cosine with the query.
RELATED = 0.35
"""Enough to settle a doubt that a title leaves."""
ALIKE = 0.50
"""Enough by itself, for a title that names no kind, such as "ThinkPad T480"."""
NEED_LISTING = 0.30
NEED_KIND = 0.45
NEED_MARGIN = 0.13
"""How far an answer to a need may trail the best one."""


class Wanted:
    """A search's words, read."""

    def __init__(self, search: Search, stock: Stock) -> None:
        text = search.query[:MAX_QUERY_LENGTH].strip()
        self.typed = " ".join((*search.required[:MAX_PHRASES], text))[-MAX_QUERY_LENGTH:]
        self.queries = [query for query in read_query(text, stock) if query.words]
        """Alternatives. None of them means anything at all: "stuff", "a gift for my aunt"."""
        words = words_of(text)
        title = WHOLE_TITLE + " ".join(words)
        if text and not self.queries and (not words or (len(words) > 1 and stock.count(title))):
            self.queries = [Query()]  # "???" is nothing, and "The Who" is a title.
        self.exact = [title] if words and self.queries else []
        """Terms that make a match by themselves."""
        if self.queries and not is_english(text.lower()):
            self.exact.append(SKU + fold(text))
        required, excluded = (
            [read_phrase(phrase[:MAX_QUERY_LENGTH], stock) for phrase in phrases[:MAX_PHRASES]]
            for phrases in (search.required, search.excluded)
        )
        facts = (list(map(_facts, phrase)) for phrase in required)
        self.required = [phrase for phrase in facts if phrase and all(phrase)]
        self.excluded = [option for phrase in excluded for option in phrase]
        asked = chain((query.words for query in self.queries), *self.required)
        self.words = tuple({word.root: word for option in asked for word in option}.values())
        meant = {word.unmended: word.typed for word in self.words if word.unmended != word.root}
        mended = re.sub(r"[^\W\d_]+", lambda m: meant.get(singular(m[0]), m[0]), fold(self.typed))
        self.text = " ".join(dropwhile(lambda w: singular(w) in LITTLE_WORDS, mended.split()))
        """What to embed: "I am looking for a" is no part of the meaning."""


class Verdict(Evidence):
    """Rows of a stock, before any filter."""

    def __init__(self, wanted: Wanted, stock: Stock, categories: Categories) -> None:
        super().__init__(wanted.text, stock, categories)
        self.wanted, self.exact = wanted, stock.zones(*wanted.exact) > 0
        self.things = stock.every(False)
        """The thing asked for, whether or not it meets the requirements."""
        matches = self.exact | (not wanted.queries)
        for query in wanted.queries:
            self.things |= (things := self._is_the_thing(query))
            matches |= things & self.holding(query.binding)
            if not matches.any() and _may_be_another_name(query):
                matches |= self.answering(query)
        for phrase in wanted.required:
            # With no other thing named, a "Honda" is one itself, not a bicycle with its engine.
            itself = self._holding_any(phrase, LEAD)
            matches &= itself if itself.any() and not wanted.queries else self._holding_any(phrase)
        self.excluded = self._holding_any(wanted.excluded)
        self.matches: Mask = matches & ~self.excluded

    def _holding_any(self, options: list[Words], zone: int = DESCRIPTION) -> Mask:
        return reduce(or_, (self.holding(each, zone) for each in options), self.stock.every(False))

    def _is_the_thing(self, query: Query) -> Mask:
        if query.is_need:
            return self.answering(query)
        if query.name and not query.kinds:
            return self._is_so_named(query)
        if query.kinds <= goods().topics or not query.name:
            return self.belongs_to(query.kinds)
        return self._is_of_the_kind(query)

    def _is_of_the_kind(self, query: Query) -> Mask:
        narrower, broader = goods().with_narrower(query.kinds), goods().with_broader(query.kinds)
        name_zone: Zones = np.minimum.reduce([self.stock.zones(*w.terms) for w in query.name])
        says_name, is_unnamed = name_zone > 0, ~self.kinds_are(bool)
        if query.kinds <= goods().accessories:
            # A yoga mat is a "mat", though an exercise bike is no "bike".
            ending = f" {query.name[-1].root}"
            narrower |= {kind for kind in goods().names if kind.endswith(ending)}

        def has_kinds(test: Callable[[Kinds], object]) -> Mask:
            return self.kinds_are(test) | (is_unnamed & self.category_is(lambda c: test(c.kinds)))

        rows = has_kinds(lambda kinds: kinds and kinds <= narrower)
        # A "keyboard" may or may not be a piano.
        rows |= has_kinds(narrower.intersection) & (says_name | self.may_reach(RELATED))
        general = broader - goods().topics - {"accessory"}
        is_akin = self.kinds_are(goods().with_narrower(general).intersection)
        for name in (words_of(name) for kind in query.kinds for name in goods().names[kind]):
            if len(name) > 1:  # An "electric mountain bike" is an electric bike.
                rows |= is_akin & (np.min(list(map(self.stock.zones, name)), axis=0) == LEAD)
        if query.kinds <= goods().trademarks:
            return rows | (is_unnamed & (name_zone >= LEAD))
        # A "Trek bike" may say below that it is a road bike, but a mountain bike is none.
        rows |= has_kinds(general.intersection) & says_name
        elsewhere = self.category_is(lambda c: c.belongs_to and broader.isdisjoint(c.belongs_to))
        is_alike = says_name & self.may_reach(RELATED)
        # Filed under Cars, a saloon is as close to "SUV" as a ThinkPad is to "laptop".
        is_alike |= (self.closeness >= ALIKE) & self.category_is(lambda c: not c.kinds)
        return rows | (is_unnamed & is_alike & ~elsewhere)

    def _is_so_named(self, query: Query) -> Mask:
        """For a brand, a model, or a thing that the goods do not list."""
        (name,) = query.name
        rows = self.holding([name], LEAD) | self.category_is(lambda c: name.root in c.tokens)
        if is_noun(name.root):
            # "Zither strings" are no zither, while a "Sony charger" is a Sony.
            return rows & ~self.kinds_are(goods().accessories.intersection)
        return rows if rows.any() else self.holding([name])

    def answering(self, query: Query) -> Mask:
        """A fixed threshold cannot say "we have none", since something is always nearest.

        So a need is compared with every known kind, stocked or not: "something to wash clothes" is
        much closer to a washing machine than to any jacket.
        """
        closeness, topics = self.closeness, goods().topics
        kinds = {kind: c for kind, c in self.kind_closeness.items() if kind not in query.objects}
        # Departments are close to everything in them, so they neither set the bar nor get slack.
        rival = max((c for kind, c in kinds.items() if kind not in topics), default=0.0)
        support = np.zeros_like(closeness)
        for kind in sorted(kinds, key=kinds.__getitem__):
            if kinds[kind] >= max(NEED_KIND, rival - (0 if kind in topics else NEED_MARGIN)):
                support[self.stock.zones(KIND + kind) == LEAD] = kinds[kind]
        rows = (support > 0) & (support + closeness >= 2 * (RELATED if query.is_need else ALIKE))
        if query.is_need:
            rows |= closeness >= max(NEED_LISTING, rival - 2 * NEED_MARGIN)
        rows &= self.kinds_are(query.objects.isdisjoint)
        if rows.any():
            fit = closeness + np.maximum(support, closeness)
            rows &= fit >= fit[rows].max() - NEED_MARGIN
        return rows | (self.holding(query.words, LEAD) & (not query.objects))


def judge(search: Search, stock: Stock) -> Verdict:
    return Verdict(Wanted(search, stock), stock, read_categories())


def _facts(words: Words) -> Words:
    return tuple(word for word in words if word.root not in OPINIONS)


def _may_be_another_name(query: Query) -> bool:
    """A "grass cutter" is a lawn mower, but no maker's name may stand for a rival's goods."""
    is_unknown = not query.kinds and not query.is_need and len(query.words) > 1
    return is_unknown and all(is_noun(word.root) for word in query.words)
