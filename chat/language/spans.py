"""Finding a model's copy of a phrase in the visitor's message. Imports no Django."""

import unicodedata

from rapidfuzz import fuzz

CLOSE_ENOUGH = 80
"""Percent similarity, below which a phrase counts as invented."""
REACH = 12
"""How many characters each end of a rough match may move."""
QUOTES = ('""', "''", "“”", "‘’", "«»", "„“", "「」", "``")
_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "THAI", "LAO", "KHMER", "MYANMAR")


def snap(phrase: str, message: str) -> str | None:
    """The whole words of the message that the phrase copies, as the visitor typed them."""
    span = find_span(phrase, message)
    return message[span[0] : span[1]] if span else None


def find_span(phrase: str, message: str) -> tuple[int, int] | None:
    phrase = phrase.strip()
    if not phrase or len(phrase) > 2 * len(message):
        return None
    cuts = {at for at in range(len(message) + 1) if not _inside_word(message, at)}
    wanted, text = _lower(phrase), _lower(message)
    span = _exact(phrase, message, cuts) or _exact(wanted, text, cuts) or _near(wanted, text, cuts)
    if span is None:
        return None
    start, end = span
    inner = message[start + 1 : end - 1]
    quotes = message[start] + message[end - 1]
    if quotes in QUOTES and inner.strip() and not set(quotes) & set(inner):
        return start + 1, end - 1
    return span


def _exact(phrase: str, text: str, cuts: set[int]) -> tuple[int, int] | None:
    # From the right, because "the logo should say Logo" names the thing before the phrase.
    starts = (at for at in sorted(cuts, reverse=True) if text.startswith(phrase, at))
    return next(((at, at + len(phrase)) for at in starts if at + len(phrase) in cuts), None)


def _near(phrase: str, text: str, cuts: set[int]) -> tuple[int, int] | None:
    rough = fuzz.partial_ratio_alignment(phrase, text)
    if rough is None:
        return None
    candidates = [
        (fuzz.ratio(phrase, text[start:end]), start, end)
        for start in cuts.intersection(range(rough.dest_start - REACH, rough.dest_start + REACH))
        for end in cuts.intersection(range(rough.dest_end - REACH, rough.dest_end + REACH))
        if start < end and not (text[start].isspace() or text[end - 1].isspace())
    ]
    score, start, end = max(candidates, default=(0, 0, 0))
    return (start, end) if score >= CLOSE_ENOUGH else None


def _lower(text: str) -> str:
    """Lower case, with every character still at its own index."""
    return "".join(character.lower()[0] for character in text)


def _inside_word(text: str, at: int) -> bool:
    if not 0 < at < len(text):
        return False
    before, after = text[at - 1], text[at]
    if unicodedata.category(after).startswith("M") or "\N{ZERO WIDTH JOINER}" in (before, after):
        return True
    return _in_spaced_script(before) and _in_spaced_script(after)


def _in_spaced_script(character: str) -> bool:
    is_letter = unicodedata.category(character)[0] in "LMN"
    return is_letter and not unicodedata.name(character, "").startswith(_UNSPACED)
