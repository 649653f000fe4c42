"""Keeping chat templates' turn markers as plain text. Imports no Django.

Servers tokenise the whole rendered chat with special tokens on, so a marker in a message or a
listing would otherwise end the turn.
"""

import json
import re

from market.core.text import controls_to_spaces

OPENING = re.compile(
    r"<(?=[|｜]|/?[A-Za-z_][^<>\s]{0,40}>)"  # ChatML, Llama, Gemma, Phi, DeepSeek
    r"|\[(?=\||/?(?:[A-Z_]{3,30}|[gs]MASK)\])"  # Mistral, Exaone, GLM
)
"""The first character of a marker."""


def neutralise(text: str) -> str:
    """Break each marker with a space."""
    return OPENING.sub(r"\g<0> ", text)


def original_span(text: str, start: int, end: int) -> str:
    """The part of `text` that stands from `start` to `end` in `neutralise(text)`."""
    spaces = [match.end() + n for n, match in enumerate(OPENING.finditer(text))]
    return text[start - sum(at < start for at in spaces) : end - sum(at < end for at in spaces)]


def quoted(text: str) -> str:
    """One JSON string. Markers are escaped, so a model that copies it gives back the original."""
    string = json.dumps(controls_to_spaces(text), ensure_ascii=False)
    return OPENING.sub(lambda match: f"\\u{ord(match[0]):04x}", string)
