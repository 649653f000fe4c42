"""Splitting an advert into sentences that can each be quoted alone and still be true."""

import re
import textwrap
from collections.abc import Iterator

LONGEST = 300
"""A run-on is cut to this many characters, unless it denies something."""

_SHORTENED = "approx appx aprox dia e.g est etc excl ft i.e incl max min no orig reg st vs yr"
# "?" ends nothing, because of "Scratches? None." Neither does "…" in "charger... not included".
_END = re.compile(
    "".join(rf"(?<!\b{re.escape(word)}\.)" for word in _SHORTENED.split())
    + r"(?:(?<=[.!])\s+|(?<=[a-z]{2}[.!])(?=(?-i:[A-Z][a-z ]))|(?<=\.\.)(?=[a-z])|\s[•|]\s)"
    + r"(?!not (?:incl|for sale))",
    re.I,
)
_DENIAL = re.compile(
    r"\b(?:no|not|non|none|never|nothing|without|missing|except\w*|exclu[ds]\w+|w/o|\w+n['’]t)\b",
    re.I,
)
_UNFINISHED = re.compile(r"(?:\b(?:and|or|but|the|of|with|without|no|not|never)|n['’]t)$", re.I)
_BULLET = re.compile(r"[*•·~>►✓✔–—#+-]+\s*|\d{1,2}[.)]\s+")
_SEARCH_BAIT = re.compile(r"\W*(?:key ?words?|tags)(?: search)?:", re.I)
_SAYS_SOMETHING = re.compile(r"""[^\W\d_]|\d ?["”'%]|[$€£]""")
"""A bare number answers nothing: it is more often a piece of a phone number."""
_WRAPPED_AT = 60
_LONGEST_HEADING = 100


def sentences(text: str) -> list[str]:
    """In order and without repeats. A list's items keep their heading, as in "Includes: a lock"."""
    found = []
    for paragraph in re.split(r"\n\s*\n", text):
        for sentence in _under_headings(_lines(paragraph)):
            if not _SEARCH_BAIT.match(sentence) and _SAYS_SOMETHING.search(sentence):
                found += _cut(sentence)
    return list(dict.fromkeys(found))


def _lines(paragraph: str) -> list[str]:
    """The lines as the seller meant them, with those that were only wrapped joined again."""
    lines: list[str] = []
    for line in filter(None, (" ".join(line.split()) for line in paragraph.splitlines())):
        if lines and _continues(lines[-1], line):
            lines[-1] += f" {line}"
        else:
            lines.append(line)
    return lines


def _continues(previous: str, line: str) -> bool:
    if _BULLET.match(line) or previous.endswith((".", "!", ":")):
        return False
    return bool(
        _UNFINISHED.search(previous[-10:])
        or previous.endswith((",", "?"))
        or line.lower().startswith("not incl")
        or (len(previous) >= _WRAPPED_AT and line[0].islower())
    ) and not line.endswith(":")


def _under_headings(lines: list[str]) -> Iterator[str]:
    while lines:
        *complete, last = _split(lines.pop(0))
        yield from complete
        if not last.endswith(":") or not lines or lines[0].endswith(":"):
            yield last
            continue
        # Without bullets nothing shows where a list ends, so a denial takes all that follows.
        is_bulleted, denies = _BULLET.match(lines[0]), _DENIAL.search(last)
        items = [lines.pop(0)]
        while lines and not lines[0].endswith(":"):
            if not (_BULLET.match(lines[0]) if is_bulleted else denies):
                break
            items.append(lines.pop(0))
        if (denies and not is_bulleted) or len(last) > _LONGEST_HEADING:
            yield f"{last} {'; '.join(map(_unmarked, items))}"
            continue
        for item in items:
            first, *others = _split(item)
            yield f"{last} {first}"
            yield from others


def _split(line: str) -> list[str]:
    return [_unmarked(part).strip("* ") for part in _END.split(_unmarked(line))]


def _unmarked(text: str) -> str:
    """A mark right before a digit stays, as it may be a minus or mean "about"."""
    bullet = _BULLET.match(text)
    return text[bullet.end() :] if bullet and not re.match(r"[-~>#]\d", text) else text


def _cut(sentence: str) -> list[str]:
    if len(sentence) <= LONGEST or _DENIAL.search(sentence):
        return [sentence]
    return textwrap.wrap(sentence, LONGEST, break_on_hyphens=False)
