"""Putting back the names that a small model miscopies or drops when it writes search words.

Its words are its own, so that it can mend a typo or name the product for a need. The price is that
"Cannondale bike" may come out as "canndale bike", or as "bike".
"""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import OSA, Indel

from chat.language.words import NOT_IN_A_NAME
from chat.local.commands import VERBS, Command
from market.search import is_in_a_title, is_ordinary, names_goods
from market.search.words import WORD, fold, singular

LEAST_LIKENESS = 0.45
TYPO_EDITS = 2
_NOT_WANTED = re.compile(
    r"\b(?:no|not|non|never|\w+n['’]t|dont|but|except|without|than|besides|apart|instead|my|our)\b"
    r"[^,;.?!]*$",
    re.IGNORECASE,
)


class _Word(NamedTuple):
    text: str
    root: str
    start: int
    end: int


def with_typed_names(commands: list[Command], message: str) -> list[Command]:
    written = _words(" ".join(text for command in commands for text in command.arguments))
    lost = [word for word in _missing(_words(message), written) if word.text not in NOT_IN_A_NAME]
    mended = []
    for verb, arguments in commands:
        if VERBS[verb].words and arguments and lost:
            query, dropped = _respelt(arguments[0], lost, message)
            # With several commands, a name that is left over may belong to any of them.
            if len(commands) == 1:
                query = _completed(query, dropped, message, awaited=verb == "watch")
            arguments = (query,)
        mended.append(Command(verb, arguments))
    return mended


def _respelt(query: str, lost: list[_Word], message: str) -> tuple[str, list[_Word]]:
    """The query without its miscopies, and the lost words for which nothing in it stands."""
    dropped = list(lost)
    for word in reversed(_missing(_words(query), _words(message))):
        likeness = {
            other: Indel.normalized_similarity(other.root, word.root)
            for other in dropped
            if other.root[0] == word.root[0]
        }
        typed = max(likeness, key=likeness.__getitem__, default=None)
        if typed and likeness[typed] >= LEAST_LIKENESS:
            dropped = [other for other in dropped if other.root != typed.root]
            if not _improves(word, typed, message):
                query = query[: word.start] + typed.text + query[word.end :]
    return query, dropped


def _improves(written: _Word, typed: _Word, message: str) -> bool:
    """Whether the model's word is a correction or a synonym of the one that was typed."""
    is_near = OSA.distance(written.root, typed.root) <= TYPO_EDITS
    if _is_a_name(typed, message) and is_in_a_title(typed.root):
        # One seller's "labtop" must not hide the other laptops.
        return is_near and names_goods(written.text)
    return is_ordinary(written.text) or (is_near and is_in_a_title(written.root))


def _completed(query: str, dropped: list[_Word], message: str, *, awaited: bool) -> str:
    """Adds a name that stood just before one of the query's words.

    A title must have the two, unless the visitor is waiting for one that does.
    """
    for name, thing in reversed(list(pairwise(_words(message)))):
        if name not in dropped or not message[name.end : thing.start].isspace():
            continue
        starts = {word.root: word.start for word in _words(query)}
        if (
            thing.root in starts
            and name.root not in starts
            and _is_a_name(name, message)
            and not _NOT_WANTED.search(message, 0, name.start)
            and (awaited or is_in_a_title(name.root, thing.root))
        ):
            query = f"{query[: starts[thing.root]]}{name.text} {query[starts[thing.root] :]}"
    return query


def _is_a_name(word: _Word, message: str) -> bool:
    """It is in no dictionary, or it alone has a capital in mid-sentence: "any Trek bikes?"."""
    before, after = message[: word.start].rstrip(), message[word.end :].lstrip()
    stands_out = message[word.start].isupper() and before[-1:].islower() and after[:1].islower()
    return stands_out or not is_ordinary(word.text)


def _words(text: str) -> list[_Word]:
    found = WORD.finditer(text)
    return [_Word(word[0].lower(), singular(fold(word[0])), *word.span()) for word in found]


def _missing(words: list[_Word], others: list[_Word]) -> list[_Word]:
    """The words that the others lack, where "air fryer" and "airfryer" count as the same."""
    there = {other.root for other in others}
    kept = there | {whole for whole, _ in _joined(others)}
    kept |= {half.root for whole, halves in _joined(words) if whole in there for half in halves}
    return [word for word in words if word.root not in kept and not word.root.isdigit()]


def _joined(words: list[_Word]) -> Iterable[tuple[str, tuple[_Word, _Word]]]:
    return ((singular(fold(one.text + other.text)), (one, other)) for one, other in pairwise(words))
