"""People's text, made fit to store."""

import re

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\u200b]")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]+")


def paragraphs(text: str) -> str:
    """Browsers count a line break as one character and then send two."""
    return _UNPRINTABLE.sub("", re.sub(r"\r\n?", "\n", text)).strip()


def one_line(text: str) -> str:
    return " ".join(paragraphs(text).split())


def controls_to_spaces(text: str) -> str:
    """For words that must stay as typed, to the character. Line breaks are controls too."""
    return _CONTROLS.sub(" ", text).strip()
