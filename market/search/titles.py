"""What a listing's title, or a category's name, says that it is."""

import re
import zlib
from dataclasses import dataclass
from functools import lru_cache

from market.search.goods import NO_KINDS, Kinds, goods
from market.search.grammar import CHILDREN, JOINS, LINKS
from market.search.words import fold, singular

# A hyphen inside a word, and a slash between models ("iPhone 6/6s case"), end no clause.
TOKEN = re.compile(r"[^\W_]+|[,;:()\[\]|&!*–—]|(?<=\s)-|-(?=\s)|(?<![0-9+])[/+](?![0-9])")
JOINING = JOINS | {"&", "+", "/", ","}


@dataclass(frozen=True, slots=True)
class Title:
    words: tuple[str, ...]
    """In the singular."""
    kinds: Kinds
    """What it is; empty when the title names nothing that we know."""
    belongs_to: Kinds
    """Those kinds, the departments that the title names, and everything broader."""


@lru_cache(maxsize=4096)
def read_title(text: str) -> Title:
    tokens = [singular(token) for token in TOKEN.findall(fold(text))]
    words = tuple(token for token in tokens if token[0].isalnum())
    named = [mention.kinds for mention in goods().mentions(words)]
    topics = NO_KINDS.union(*named) & goods().topics
    if not CHILDREN.isdisjoint(words):
        topics |= {"kid"}
    return Title(words, *_with_broader(_kinds(tokens), topics))


def checksum(title: str) -> int:
    return zlib.crc32(title.encode())


def _kinds(tokens: list[str]) -> Kinds:
    """The first clause to name a thing, and those joined to it: "Desk and chair with lamp"."""
    kinds = NO_KINDS
    clause: list[str] = []
    for token in [*tokens, ";"]:
        is_break = token in LINKS or token in JOINING or not token[0].isalnum()
        if not is_break or (token == "of" and clause[-1:] == ["chest"]):
            clause.append(token)
            continue
        if head := goods().head(clause):
            # In "Drill, charger" the charger is thrown in; it is not what is being sold.
            kinds |= head.kinds - goods().accessories if kinds else head.kinds
        if (kinds and token not in JOINING) or (token == "with" and clause):
            break
        clause = []
    return kinds - goods().topics


@lru_cache(maxsize=8192)
def _with_broader(kinds: Kinds, topics: Kinds) -> tuple[Kinds, Kinds]:
    """Cached so that the thousands of titles of one kind share their sets."""
    return kinds, goods().with_broader(kinds | topics)
