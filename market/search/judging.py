"""Which listings are the thing asked for, and which of those meet every requirement.

Similarity alone cannot tell a synonym (couch, sofa) from a neighbour (violin, guitar), or a thing
from its accessory. So a listing is judged by what its title says that it is, and by its meaning
only where the title or the query names no kind of goods that we know.
"""

from collections.abc import Callable, Iterable
from functools import cache, cached_property, partial, reduce
from operator import and_, not_, or_

import numpy as np

from market.listings.models import Category
from market.places.gazetteer import town_name
from market.search.criteria import Search
from market.search.embedder import get_embedder
from market.search.goods import Kinds, goods
from market.search.index import Mask, Numbers, Scores, Zones
from market.search.query import Query, Wanted
from market.search.spelling import Word, Words, is_noun
from market.search.stock import Stock
from market.search.terms import DESCRIPTION, KIND, LEAD, TITLE, UNITLESS
from market.search.titles import Title, read_title
from market.search.vectors import cosines
from market.search.words import UNITS, words_of

Categories = dict[int | None, Title]
NO_CATEGORY = read_title("")

# Thresholds on the cosine with the query.
RELATED = 0.35
"""Enough to settle a doubt that a title leaves."""
ALIKE = 0.50
"""Enough by itself, for a title that names no kind, such as "Nikon D3500"."""
NEED_LISTING = 0.30
NEED_KIND = 0.45
NEED_MARGIN = 0.13
"""How far an answer to a need may trail the best one."""


class Verdict:
    """Rows of a stock, before any filter."""

    def __init__(self, wanted: Wanted, stock: Stock, categories: Categories) -> None:
        self.stock, self._categories = stock, categories
        self._zones, self._said = dict[Word, Zones](), dict[Word, Zones]()
        self._embedder = get_embedder() if wanted.text else None
        self.wanted, self.exact = wanted, stock.saying(*wanted.exact)
        self.things = stock.none()
        """The thing asked for, whether or not it meets the requirements."""
        matches = (self.exact if wanted.queries else stock.live).copy()
        for query in wanted.queries:
            self.things |= (things := self._is_the_thing(query))
            matches |= things & self.holding(query.binding)
            # A "grass cutter" is a lawn mower, but no maker's name may stand for a rival's goods.
            is_plain = len(query.words) > 1 and all(is_noun(word.root) for word in query.words)
            if is_plain and not query.kinds and not matches.any():
                matches |= self.answering(query)
        for phrase in wanted.required:
            # With no other thing named, a "Honda" is one itself, not a bicycle with its engine.
            itself = self._holding_any(phrase, LEAD)
            matches &= itself if itself.any() and not wanted.queries else self._holding_any(phrase)
        self.excluded = reduce(or_, map(self._ruled_out, wanted.excluded), stock.none())
        if towns := wanted.unwanted_towns:
            self.excluded |= stock.having("place", lambda place: town_name(place[0]) in towns)
        self.matches: Mask = matches & ~self.excluded

    @cached_property
    def closeness(self) -> Scores:
        """The cosine, which is exactly 0 while a listing has no embedding."""
        if self._embedder is None:
            return np.zeros(len(self.stock.live), np.float32)
        return self.stock.closeness(self._embedder.embed(self.wanted.text))

    def measured(self, rows: Numbers) -> Scores:
        """The cosine of these rows, where `closeness` may hold an estimate."""
        if self._embedder is None or self.stock.is_small:
            return self.closeness[rows]
        return cosines(self.stock.vectors(rows), self._embedder.embed(self.wanted.text))

    def may_reach(self, threshold: float) -> Mask:
        """A listing that is not embedded yet gets the benefit of the doubt."""
        if self._embedder is None:
            return self.stock.live
        return self.stock.where("embedded", np.invert) | (self.closeness >= threshold)

    def kinds_are(self, test: Callable[[Kinds], object]) -> Mask:
        """Tests what each title says that its listing is."""
        return self.stock.having("kinds", test)

    def category_is(self, test: Callable[[Title], object]) -> Mask:
        names = self._categories
        return self.stock.having("category", lambda pk: test(names.get(pk, NO_CATEGORY)))

    def belongs_to(self, kinds: Iterable[str]) -> Mask:
        by_title = self.stock.saying(*(KIND + kind for kind in kinds), zone=LEAD)
        return by_title | self.category_is(lambda category: category.belongs_to & {*kinds})

    def holding(self, words: Iterable[Word], zone: int = DESCRIPTION) -> Mask:
        """The listings that say every word, in this zone or a better one."""
        rows = self.stock.live.copy()
        for word in words:
            rows &= self.zones(word) >= zone
        return rows

    def zones(self, word: Word) -> Zones:
        """Where each listing says the word, or one that implies it."""
        if word not in self._zones:
            self._zones[word] = self._number(word) if word.is_figure else self._word(word)
        return self._zones[word]

    def said(self, word: Word) -> Zones:
        """Where each listing says the word itself, or its title a model or maker that does."""
        if word not in self._said:
            self._said[word] = self.stock.zones(*word.terms)
            if terms := goods().implying.get(word.root):
                self._said[word][self.stock.saying(*terms, zone=LEAD)] = LEAD
        return self._said[word]

    def _word(self, word: Word) -> Zones:
        if word.root == "adult":
            return (self.stock.live & ~self.belongs_to(["kid"])) * np.int8(LEAD)
        implied = self.category_is(lambda category: word.root in category.tokens)
        implied |= self.stock.saying(*(KIND + kind for kind in goods().named((word.root,))))
        return np.maximum(self._unrivalled(word), implied * np.int8(TITLE))

    def _unrivalled(self, word: Word) -> Zones:
        """A "full size bed" is no queen and a Camry no truck, whatever the description mentions."""
        zones = self.said(word)
        if rivals := {rival for group in goods().rivals if word.root in group for rival in group}:
            rivals.update(*(goods().implying.get(rival, ()) for rival in rivals))
            zones = zones * ((zones >= TITLE) | ~self.stock.saying(*rivals, zone=LEAD))
        return zones

    def _number(self, word: Word) -> Zones:
        stock = self.stock
        if not word.bonds:
            # A description's 9 counts beside the same word, as in "9 drawers" or "size 9", and
            # the second only if the title gives no other size.
            zones = self.said(word)
            is_beside = stock.zones(*word.pairs) > stock.zones(word.before + UNITLESS)
            return zones * (is_beside | (zones >= TITLE)) if word.pairs else zones
        zones = reduce(np.minimum, map(stock.zones, word.bonds))
        if word.before and word.pairs[0] in word.bonds:  # A PS3 is no PS2 either.
            zones *= (zones >= TITLE) | ~stock.saying(word.before + UNITLESS)
        number, unit = (word.before, word.root) if word.root in UNITS else (word.root, word.after)
        # "Dell 27 monitor" has 27 inches. A small number is more often a count.
        if unit in UNITS and number.isdigit() and len(number) > 1:
            zones = np.maximum(zones, stock.zones(UNITLESS + number))
        return zones

    def _holding_any(self, options: list[Words], zone: int = DESCRIPTION) -> Mask:
        rows = reduce(or_, (self.holding(each, zone) for each in options), self.stock.none())
        # An iPhone is a "cell phone", though it says neither word.
        names = ([word.root for word in each] for each in options if len(each) > 1)
        return rows | self.stock.saying(
            *(KIND + k for n in names for k in goods().named(n)), zone=LEAD
        )

    def _ruled_out(self, words: Words) -> Mask:
        """An iPad that comes with a case is no "case", but a watch has its "leather strap"."""
        rows, roots = self._holding_any([words]), [word.root for word in words]
        head = goods().head(roots)
        if (
            head
            and head.kinds <= goods().extras
            and (not head.start or goods().named(roots[: head.start]))
        ):
            rows &= self.kinds_are((goods().with_narrower(head.kinds) | {"accessory"}).intersection)
        return rows

    def _is_the_thing(self, query: Query) -> Mask:
        if query.is_need:
            return self.answering(query)
        if query.name and not query.kinds:
            return self._is_so_named(query)
        if query.kinds <= goods().topics or not query.name:
            return self.belongs_to(query.kinds) & self.kinds_are({"repair"}.isdisjoint)
        return self._is_of_the_kind(query)

    def _is_of_the_kind(self, query: Query) -> Mask:
        narrower, broader = goods().with_narrower(query.kinds), goods().with_broader(query.kinds)
        name_zone: Zones = reduce(np.minimum, map(self._unrivalled, query.name))
        says_name, is_unnamed = name_zone > 0, self.kinds_are(not_)
        if query.kinds <= goods().accessories:
            # A yoga mat is a "mat", though an exercise bike is no "bike".
            ending = f" {query.name[-1].root}"
            narrower |= {kind for kind in goods().names if kind.endswith(ending)}

        def has_kinds(test: Callable[[Kinds], object]) -> Mask:
            return self.kinds_are(test) | (is_unnamed & self.category_is(lambda c: test(c.kinds)))

        line = narrower | broader  # A plain "phone" is a cell phone as well as a telephone.
        rows = has_kinds(lambda kinds: kinds & narrower and kinds <= line)
        # A "keyboard" may or may not be a piano.
        rows |= has_kinds(narrower.intersection) & (says_name | self.may_reach(RELATED))
        general = broader - goods().topics - {"accessory"}
        is_akin = self.kinds_are(goods().with_narrower(general).intersection)
        leading = cache(partial(self.stock.saying, zone=LEAD))
        for name in (words_of(name) for kind in query.kinds for name in goods().names[kind]):
            if len(name) > 1:  # An "electric mountain bike" is an electric bike.
                rows |= reduce(and_, map(leading, name), is_akin)
        if query.kinds <= goods().trademarks:
            return rows | (is_unnamed & (name_zone >= LEAD))
        # A "Trek bike" may say below that it is a road bike, but a mountain bike is none.
        rows |= has_kinds(general.intersection) & says_name
        elsewhere = self.category_is(lambda c: c.belongs_to and broader.isdisjoint(c.belongs_to))
        is_alike = (name_zone >= LEAD) | (says_name & self.may_reach(RELATED))
        # Filed under Cars, a saloon is as close to "SUV" as a Nikon is to "camera".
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
        known = self._embedder.kind_similarities(self.wanted.text) if self._embedder else {}
        kinds = {kind: c for kind, c in known.items() if kind not in query.objects}
        # Departments are close to everything in them, so they neither set the bar nor get slack.
        rival = max((c for kind, c in kinds.items() if kind not in topics), default=0.0)
        support = np.zeros_like(closeness)
        for kind in sorted(kinds, key=kinds.__getitem__):
            if kinds[kind] >= max(NEED_KIND, rival - (0 if kind in topics else NEED_MARGIN)):
                support[self.stock.rows_saying(KIND + kind, LEAD)] = kinds[kind]
        rows = (support > 0) & (support + closeness >= 2 * (RELATED if query.is_need else ALIKE))
        if query.is_need:
            rows |= closeness >= max(NEED_LISTING, rival - 2 * NEED_MARGIN)
        rows &= self.kinds_are(query.objects.isdisjoint)
        if len(found := np.flatnonzero(rows)):
            fit = closeness[found] + np.maximum(support[found], closeness[found])
            rows[found] = fit >= fit.max() - NEED_MARGIN
        return rows if query.objects else rows | self.holding(query.words, LEAD)


def read_categories() -> Categories:
    rows = Category.objects.values_list("pk", "name", "parent__name")
    return {pk: read_title(f"{name}; {parent}" if parent else name) for pk, name, parent in rows}


def judge(search: Search, stock: Stock) -> Verdict:
    return Verdict(Wanted(search, stock), stock, read_categories())
