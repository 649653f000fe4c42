"""People's text, made fit to store."""

import re

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\u200b]")


def paragraphs(text: str) -> str:
    """Browsers count a line break as one character and then send two."""
    return _UNPRINTABLE.sub("", re.sub(r"\r\n?", "\n", text)).strip()


def one_line(text: str) -> str:
    return " ".join(paragraphs(text).split())
