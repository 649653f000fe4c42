"""The kinds of goods in goods.txt, and finding them in a phrase."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, reduce
from pathlib import Path
from typing import NamedTuple

from market.search.grammar import COLOURS, QUALIFIERS, SIZES
from market.search.words import UNITS, joined, words_of

Kinds = frozenset[str]

NO_KINDS: Kinds = frozenset()


class Mention(NamedTuple):
    start: int
    end: int
    kinds: Kinds


class Goods:
    def __init__(self, source: str) -> None:
        self.names: dict[str, set[str]] = defaultdict(set)
        self.topics: set[str] = set()
        self._children: dict[str, set[str]] = defaultdict(set)
        self.makers: list[frozenset[str]] = []
        self.implying: dict[str, set[str]] = {}
        """For a word such as "suv", the terms of a title that stand for it."""
        for line in source.splitlines():
            if line.startswith("rivals:"):
                self.makers.append(frozenset(words_of(line)[1:]))
            elif line.startswith("implies "):
                implied, models = line.split(":")
                terms = {reduce(joined, words_of(model)) for model in models.split(";")}
                for word in words_of(implied)[1:]:
                    self.implying.setdefault(word, set()).update(terms)
            elif line and not line.startswith("#"):
                self._read(line)
        self.rivals = [COLOURS, SIZES, *self.makers]
        self._named: dict[str, Kinds] = {}
        for kind, names in self.names.items():
            for words in map(words_of, names):
                self._named["".join(words)] = self.named(words) | {kind}
        self._beginnings = {name[:end] for name in self._named for end in range(len(name) + 1)}
        self._below = {kind: self._reach(kind) for kind in self.names}
        self._above = defaultdict[str, set[str]](set)
        for kind, below in self._below.items():
            for narrower in below:
                self._above[narrower].add(kind)
        self.accessories = self._below["accessory"]
        self._not_goods = self._below["not goods"]
        self.trademarks = self._below["trademark"]
        self.extras = self._below["thrown in"] | {"accessory"}
        for kind in (*self._not_goods, "trademark", "thrown in"):
            del self.names[kind]
        spelt = (word for names in self.names.values() for n in names for word in words_of(n))
        self.words = frozenset((*spelt, *self._named))

    def named(self, name: Sequence[str]) -> Kinds:
        """Spaces do not count: "head phones" and "yogamat" are names too."""
        return self._named.get("".join(name), NO_KINDS)

    def are_rivals(self, one: str, other: str) -> bool:
        return one != other and any({one, other} <= makers for makers in self.makers)

    def with_broader(self, kinds: Iterable[str]) -> Kinds:
        return NO_KINDS.union(*(self._above[kind] for kind in kinds))

    def with_narrower(self, kinds: Iterable[str]) -> Kinds:
        return NO_KINDS.union(*(self._below[kind] for kind in kinds))

    def mentions(self, words: Sequence[str]) -> Iterator[Mention]:
        """The longest names among some singular words, left to right."""
        end = 0
        for start, word in enumerate(words):
            if start < end or word not in self._beginnings:
                continue
            name, kinds = "", NO_KINDS
            for stop in range(start, len(words)):
                if (name := name + words[stop]) not in self._beginnings:
                    break
                if name in self._named:
                    end, kinds = stop + 1, self._named[name]
            if kinds and not kinds & self._not_goods:
                yield Mention(start, end, kinds)

    def head(self, words: Sequence[str]) -> Mention | None:
        """The thing that a phrase names. In English it comes last: a "bike rack" is a rack."""
        head = None
        for mention in self.mentions(words):
            if mention.kinds <= self.topics:
                continue
            if head and (both := head.kinds & self.with_narrower(mention.kinds)):
                head = Mention(head.start, mention.end, both)  # "MacBook laptop", "jigsaw puzzle"
            elif not (head and self._is_feature(words, mention)):
                head = mention
        return head

    def _is_feature(self, words: Sequence[str], mention: Mention) -> bool:
        """As in "dresser 6 drawers" and "bike 54cm frame", but not "iPhone 6 case"."""
        before = words[mention.start - 1]
        is_code = len(words[mention.start - 2]) <= 2 and words[mention.start - 2].isalpha()  # LP2
        is_described = (before[0].isdigit() and not is_code) or before in QUALIFIERS
        is_part = before in ("new", "small", "medium", "large")
        is_part |= before in UNITS and "frame" in mention.kinds
        return is_part or (is_described and not mention.kinds & self.accessories)

    def _reach(self, kind: str) -> Kinds:
        return frozenset({kind}).union(*map(self._reach, self._children[kind] - {kind}))

    def _read(self, line: str) -> None:
        kinds = []
        for entry in re.split("[:;]", line):
            names = [name.strip(" @") for name in entry.split(",")]
            kinds.append(names[0])
            self.names[names[0]].update(names)
            self.topics.update(names[:1] if "@" in entry else ())
        self._children[kinds[0]].update(kinds[1:])


@cache
def goods() -> Goods:
    return Goods(Path(__file__).with_name("goods.txt").read_text(encoding="utf-8"))


def is_implied(word: str) -> bool:
    """A model or a maker in a title tells it, as Honda does "Japanese"."""
    return word in goods().implying
