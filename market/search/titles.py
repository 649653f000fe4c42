"""What a listing's title, or a category's name, says that it is."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from market.search.goods import NO_KINDS, Kinds, Mention, goods
from market.search.grammar import CHILDREN, JOINS, LINKS, LITTLE_WORDS, QUALIFIERS
from market.search.words import is_number, is_word, tokens_of

JOINING = JOINS | {"plus", "&", "+", "/", ","}
ASIDES = frozenset({"for", "with", "fit", "compatible", "including", "include", "incl"})
"""What follows one of these comes with the thing, or is what it is for."""
_SERVICE = re.compile(
    r"\b(?:we (?:buy|fix|repair|unlock)|(?:activate|fix|flash|repair|sell|unlock) your"
    r"|(?:repair|unlock|unlocking) (?:\w+ )?(?:service|shop))\b"
)


class Title(NamedTuple):
    tokens: tuple[str, ...]
    lead: int
    """How many of them stand before any aside: "Bike" in "Bike with Honda engine"."""
    kinds: Kinds
    """What it is; empty when the title names nothing that we know."""
    belongs_to: Kinds
    """Those kinds, the departments that the title names, and everything broader."""
    mentions: Kinds
    """Every kind that it names, and the broader ones: a "case for iPhone" mentions a phone."""


@lru_cache(maxsize=256)
def read_title(text: str) -> Title:
    tokens = tokens_of(text)
    lead = len(tokens)
    for at, token in enumerate(tokens):
        if token == "w" and at and not is_number(tokens[at - 1]) and "x" not in tokens[at:][:2]:
            tokens[at] = token = "with"
        if token in ASIDES and at < lead and _ends_the_lead(tokens, at):
            lead = at
    mentions = list(goods().mentions(tokens))
    named = NO_KINDS.union(*(mention.kinds for mention in mentions))
    if not CHILDREN.isdisjoint(tokens):
        named |= {"kid"}
    is_service = _SERVICE.search(" ".join(tokens[:lead]))
    kinds = frozenset({"repair"}) if is_service else _kinds(tokens[:lead], mentions)
    if not kinds and tokens[lead : lead + 1] == ["for"] and named - goods().topics:
        kinds = frozenset({"accessory"})  # "Otterbox for iPhone 12"
    belongs_to = goods().with_broader(kinds | (named & goods().topics))
    return Title(tuple(tokens), lead, kinds, belongs_to, goods().with_broader(named | kinds))


def _ends_the_lead(tokens: list[str], at: int) -> bool:
    has_begun = any(is_word(token) and token not in LITTLE_WORDS for token in tokens[:at])
    return has_begun and tokens[at + 1 : at + 2] not in (["sale"], ["part"])


def _kinds(tokens: list[str], mentions: list[Mention]) -> Kinds:
    """The first clause to name a thing, and those joined to it: "Desk and chair"."""
    kinds, is_joined = NO_KINDS, False
    clause: list[str] = []
    # The link in "chest of drawers" or "over-ear headphones" ends no clause.
    inner = {at for each in mentions for at in range(each.start, each.end - 1)}
    for at, (token, after) in enumerate(pairwise([*tokens, ";", ";"])):
        before = clause[-1] if clause else ";"
        is_break = (token in LINKS and at not in inner) or token in JOINING or not is_word(token)
        is_list = token in ("and", "&", "or") and is_number(before) and is_number(after)
        is_list |= token == "/" and {before, after} <= QUALIFIERS
        if not is_break or is_list:  # "iPhone 5 & 5S case", "iPad black/red case"
            clause.append(token)
            continue
        if head := goods().head(clause):
            # In "ThinkPad, new battery" the battery is thrown in; it is not what is being sold.
            is_extra = kinds or (is_joined and len(clause) <= 2)
            own = _narrowed(clause, head)
            kinds |= own - goods().accessories if is_extra else own
        if kinds and token not in JOINING:
            break
        clause, is_joined = [], token in JOINING
    return kinds - goods().topics


def _narrowed(clause: list[str], head: Mention) -> Kinds:
    """A word may stand inside a kind's name: a "cordless digital phone" is a cordless phone."""
    name = [*clause[: head.start][-2:-1], *clause[head.start : head.end]]
    return goods().named(name) & goods().with_narrower(head.kinds) or head.kinds


def thing_named(text: str, category: str = "") -> str:
    """What to search for to find its like: "sofa" for a grey sofa, and "phone" for an iPhone."""
    title, known = read_title(text), goods()
    if (filed := read_title(category).belongs_to) and filed.isdisjoint(title.belongs_to):
        return ""  # Filed under Bikes, a "Raleigh Record" is no record.
    kinds = title.kinds - known.accessories
    if kinds and kinds <= known.trademarks:
        general = known.with_broader(kinds) - known.trademarks - known.topics
        return min(general, key=lambda kind: len(known.with_narrower([kind])), default="")
    names = (each for each in known.mentions(title.tokens) if each.kinds & kinds)
    return next((" ".join(title.tokens[each.start : each.end]) for each in names), "")
