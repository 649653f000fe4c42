"""Lists of phrases, as an operator writes them, and finding them in a text.

    Weapons: handgun, hunting rifle
    Payment in advance: zelle/venmo + deposit/up front

A line is a reason and its entries. All the parts that `+` joins must occur, each in one of the
wordings that `/` separates.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from market.core.errors import Refused
from market.safety.lookalikes import unmasked

Words = tuple[str, ...]

MAX_REASON = 80

# Chinese and Japanese have no spaces, so there each character is a word.
_WORD = re.compile(r"[\u2e80-\u9fff]|[^\W\d_\u2e80-\u9fff]+(?:'t)?|\d+|[.!?](?!\w)|[,;:|\n]")
_STAND_IN = re.compile(r"(?<=[a-z])[013@$](?=[a-z])")
_LETTERS = dict(zip("013@$", "oieas", strict=True))
_STOPS = frozenset(".!?;:|\n")
_DENIALS = frozenset(("no", "not", "never", "without", "non", "don't", "dont", "won't", "isn't"))
_BETWEEN = frozenset(
    ("a", "an", "any", "accept", "accepting", "take", "taking", "do", "use", "need", "require")
)
"""What may stand between a denial and the thing denied."""


class Finding(NamedTuple):
    reason: str
    phrases: tuple[str, ...]
    """As the list spells them."""


class Entry(NamedTuple):
    reason: str
    parts: tuple[dict[Words, str], ...]


class PhraseList:
    def __init__(self, lines: str, harmless: str = "") -> None:
        """No phrase counts where it is part of a harmless one, as “gun” is of “glue gun”."""
        self._entries = entries_in(lines)
        self._listed = _by_first_word(
            words for entry in self._entries for part in entry.parts for words in part
        )
        self._harmless = _by_first_word(filter(None, map(_words, re.split("[,\n]", harmless))))

    def find(self, text: str) -> list[Finding]:
        """One finding for each reason. What the text denies, as in “no deposit”, is not found."""
        words = _words(text)
        if self._listed.keys().isdisjoint(words):
            return []
        harmless = {
            at
            for start, phrase in _occurrences(self._harmless, words)
            for at in _span(start, phrase)
        }
        present = {
            phrase
            for start, phrase in _occurrences(self._listed, words)
            if not harmless.issuperset(_span(start, phrase)) and not _is_denied(words, start)
        }
        found: dict[str, Finding] = {}
        for reason, parts in self._entries if present else ():
            if reason not in found and all(not present.isdisjoint(part) for part in parts):
                spelt = (next(part[each] for each in part if each in present) for part in parts)
                found[reason] = Finding(reason, tuple(spelt))
        return list(found.values())


@lru_cache(maxsize=8)
def phrase_list(lines: str, harmless: str = "") -> PhraseList:
    return PhraseList(lines, harmless)


def entries_in(lines: str) -> list[Entry]:
    entries = []
    for number, line in enumerate(lines.splitlines(), 1):
        if not line.strip():
            continue
        reason, _, listed = (half.strip() for half in line.partition(":"))
        if not (reason and listed) or len(reason) > MAX_REASON:
            raise Refused(
                f"Line {number} needs a reason of up to {MAX_REASON} characters, a colon and "
                "then its phrases, as in “Weapons: handgun, rifle”."
            )
        for entry in filter(str.strip, listed.split(",")):
            parts = [[each.strip() for each in part.split("/")] for part in entry.split("+")]
            if not all(any(map(str.isalnum, each)) for part in parts for each in part):
                raise Refused(f"Line {number} has “{entry.strip()}”, in which a word is missing.")
            wordings = tuple({_words(each): each for each in part} for part in parts)
            entries.append(Entry(reason, wordings))
    return entries


def _words(text: str) -> Words:
    """Case, accents, hyphens and a plural's s make no difference."""
    text = unmasked(text.casefold().replace("’", "'"))
    text = _STAND_IN.sub(lambda found: _LETTERS[found[0]], text)
    return tuple(word.removesuffix("s") if len(word) > 3 else word for word in _WORD.findall(text))


def _by_first_word(phrases: Iterable[Words]) -> dict[str, set[Words]]:
    index = defaultdict(set)
    for phrase in filter(None, phrases):
        index[phrase[0]].add(phrase)
    return dict(index)


def _occurrences(index: dict[str, set[Words]], words: Words) -> list[tuple[int, Words]]:
    return [
        (start, phrase)
        for start, word in enumerate(words)
        for phrase in index.get(word, ())
        if words[start : start + len(phrase)] == phrase
    ]


def _span(start: int, phrase: Words) -> range:
    return range(start, start + len(phrase))


def _is_denied(words: Words, start: int) -> bool:
    before = words[max(start - 12, 0) : start][::-1]
    # The last of a series, as in “no checks, PayPal or Western Union”.
    is_last = before[:1] in (("or",), ("nor",))
    for word in before:
        if word in _DENIALS:
            return True
        if word in _STOPS or not (is_last or word in _BETWEEN):
            break
    return False
