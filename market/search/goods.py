"""The kinds of goods in goods.txt, and finding them in a phrase."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from market.search.grammar import QUALIFIERS
from market.search.words import words_of

Kinds = frozenset[str]

NO_KINDS: Kinds = frozenset()


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    kinds: Kinds


class Goods:
    def __init__(self, source: str) -> None:
        self.names: dict[str, set[str]] = defaultdict(set)
        self.topics: set[str] = set()
        self._parents: dict[str, set[str]] = defaultdict(set)
        self._children: dict[str, set[str]] = defaultdict(set)
        for line in source.splitlines():
            if line and not line.startswith("#"):
                self._read(line)
        self._named: dict[str, Kinds] = {}
        self._endings: dict[str, Kinds] = {}
        for kind, names in self.names.items():
            for words in map(words_of, names):
                self._named["".join(words)] = self.named(words) | {kind}
                self._endings[words[-1]] = self.ending_in(words[-1]) | {kind}
        self._beginnings = {name[:end] for name in self._named for end in range(len(name) + 1)}
        self._above = {kind: _reach(kind, self._parents) for kind in self.names}
        self._below = {kind: _reach(kind, self._children) for kind in self.names}
        self.accessories = self._below["accessory"]
        self._not_goods = self._below["not goods"]
        self.trademarks = self._below["trademark"]
        for kind in (*self._not_goods, "trademark"):
            del self.names[kind]
        spelt = (word for names in self.names.values() for n in names for word in words_of(n))
        self.words = frozenset((*spelt, *self._named))

    def named(self, name: Sequence[str]) -> Kinds:
        """Spaces do not count: "head phones" and "yogamat" are names too."""
        return self._named.get("".join(name), NO_KINDS)

    def ending_in(self, word: str) -> Kinds:
        return self._endings.get(word, NO_KINDS)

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
        """As in "dresser 6 drawers" and "bike large frame", but not "iPhone 6 case"."""
        before = words[mention.start - 1]
        is_described = before[0].isdigit() or before in QUALIFIERS
        is_part = before in ("new", "small", "medium", "large")
        return is_part or (is_described and not mention.kinds & self.accessories)

    def _read(self, line: str) -> None:
        broader, _, narrower = line.partition(":")
        parent = self._add(broader)
        for child in map(self._add, narrower.split(";")):
            self._parents[child].add(parent)
            self._children[parent].add(child)

    def _add(self, entry: str) -> str:
        names = [name.strip(" @") for name in entry.split(",")]
        if "@" in entry:
            self.topics.add(names[0])
        self.names[names[0]].update(names)
        return names[0]


@cache
def goods() -> Goods:
    return Goods(Path(__file__).with_name("goods.txt").read_text(encoding="utf-8"))


def _reach(kind: str, edges: Mapping[str, set[str]]) -> Kinds:
    reached, frontier = {kind}, [kind]
    while frontier:
        found = edges.get(frontier.pop(), set()) - reached
        reached |= found
        frontier += found
    return frozenset(reached)
