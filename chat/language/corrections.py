"""Putting the right words where the wrong ones stand, in a title or a description."""

import re

from chat.language.spans import find_span
from chat.language.words import keywords

_CLAUSE = re.compile(r"(?m)\S.*?(?:[,;.!?] +|$)")
_LAST_JOINT = re.compile(r"(?i) (?:and|&) (?:an? |the )?$")


def corrected_title(title: str, wrong: str, right: str) -> str | None:
    """Without any wrong words, the right ones go at its end. None for no change."""
    start, end = find_span(wrong, title) or (len(title), len(title))
    if start == end and right.isdigit() and wrong:  # Alone at its end, a number means nothing.
        return None
    said = set(right.casefold().split())
    before, after = (
        [word for word in part.split() if word.casefold() not in said]
        for part in (title[:start], title[end:])
    )
    corrected = " ".join([*before, *right.split(), *after]).replace(" ,", ",").strip(" ,-")
    is_changed = start < end or not said <= set(title.casefold().split())
    return corrected if corrected and is_changed else None


def same_but_for_a_number(note: str, text: str) -> str:
    """The clause that the note corrects, as "4 shelves" does "5 shelves", or nothing."""
    shape = _shape(note)
    clauses = (each.strip(" ,;.!?") for each in _CLAUSE.findall(text) if "#" in shape)
    return next((each for each in clauses if _shape(each) == shape), "")


def _shape(text: str) -> list[str]:
    return ["#" if word.isdigit() else word for word in keywords(text)]


def corrected_clause(text: str, wrong: str, right: str) -> tuple[str, str] | None:
    """The clause that holds the wrong words, and what it becomes.

    Words that are only dropped take their clause with them, or their place in a list.
    """
    for old in sorted(_CLAUSE.findall(text), key=lambda it: wrong.casefold() not in it.casefold()):
        if span := find_span(wrong, old):
            before, after = old[: span[0]], old[span[1] :]
            if right:
                return old, before + right + after
            if joint := _LAST_JOINT.search(before):
                return old, before[: joint.start()] + after[len(after.rstrip(" ,;.!?")) :]
            return old, before + after.removeprefix(" and ") if after.startswith(" and ") else ""
    return None
