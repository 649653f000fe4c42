"""The kinds of goods in goods.txt, and finding them in a phrase."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from market.search.grammar import QUALIFIERS
from market.search.words import singular, words_of

Name = tuple[str, ...]
Kinds = frozenset[str]

NO_KINDS: Kinds = frozenset()
LONGEST_NAME = 3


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
        self._named: dict[Name, Kinds] = {}
        for kind, names in self.names.items():
            for name in map(_as_name, names):
                self._named[name] = self._named.get(name, NO_KINDS) | {kind}
        self._first_words = {name[0] for name in self._named}
        self._above = {kind: _reach(kind, self._parents) for kind in self.names}
        self._below = {kind: _reach(kind, self._children) for kind in self.names}
        self.accessories = self._below["accessory"]
        self._not_goods = self._below["not goods"]
        for kind in self._not_goods:
            del self.names[kind]
        self.words = frozenset(word for name in self._named for word in name)

    def named(self, name: Name) -> Kinds:
        return self._named.get(name, NO_KINDS)

    def with_broader(self, kinds: Iterable[str]) -> Kinds:
        return NO_KINDS.union(*(self._above[kind] for kind in kinds))

    def with_narrower(self, kinds: Iterable[str]) -> Kinds:
        return NO_KINDS.union(*(self._below[kind] for kind in kinds))

    def mentions(self, words: Sequence[str]) -> Iterator[Mention]:
        """The longest names among some singular words, left to right."""
        start = 0
        while start < len(words):
            end = start + 1
            if words[start] in self._first_words:
                for stop in range(min(start + LONGEST_NAME, len(words)), start, -1):
                    if kinds := self.named(tuple(words[start:stop])):
                        end = stop
                        if not kinds & self._not_goods:
                            yield Mention(start, end, kinds)
                        break
            start = end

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
        """As in "dresser 6 drawers" and "laptop big screen", but not "iPhone 6 case"."""
        before = words[mention.start - 1]
        return (before[0].isdigit() or before in QUALIFIERS) and not (
            mention.kinds & self.accessories
        )

    def _read(self, line: str) -> None:
        broader, _, narrower = line.partition(":")
        parent = self._add(broader.removeprefix("@"))
        if broader.startswith("@"):
            self.topics.add(parent)
        for child in map(self._add, narrower.split(";")):
            self._parents[child].add(parent)
            self._children[parent].add(child)

    def _add(self, entry: str) -> str:
        names = [name.strip() for name in entry.split(",")]
        self.names[names[0]].update(names)
        return names[0]


@cache
def goods() -> Goods:
    return Goods(Path(__file__).with_name("goods.txt").read_text(encoding="utf-8"))


def _as_name(text: str) -> Name:
    return tuple(map(singular, words_of(text)))


def _reach(kind: str, edges: Mapping[str, set[str]]) -> Kinds:
    reached, frontier = {kind}, [kind]
    while frontier:
        found = edges.get(frontier.pop(), set()) - reached
        reached |= found
        frontier += found
    return frozenset(reached)
