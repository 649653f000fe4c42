"""Guessing how a command goes on, from the message that it copies from.

Checking a guessed token inside a batch costs a fraction of generating it alone. The model has the
last word on each, so a wrong guess costs time and never changes the reply.
"""

import re

from chat.language.words import NOT_IN_A_NAME
from chat.local.commands import POINTERS, SEPARATOR, SLOTS, VERBS

_WORD = re.compile(r"[\w#][\w'\u2019-]*")
_PHRASE = re.compile(
    r"""(?:^|[\s:])["“'\u2018](?P<quoted>.+)["”'\u2019]|(?:\b(?:says?|reads?)\b:?|:) (?P<said>.+)"""
    r"|(?:logo|headline|tagline|slogan|name|title|site)\b.*?\b(?:to|be) (?P<set>.+)"
)


def draft(written: str, message: str) -> str:
    """The likeliest continuation of `written`, or nothing when there is no good guess."""
    name, _, rest = written.rsplit("\n", 1)[-1].lstrip().partition(" ")
    verb = VERBS.get(name)
    if verb is None or not verb.most:
        return ""
    begun = rest.rsplit(SEPARATOR.rstrip(), 1)[-1].strip()
    if not (verb.span or verb.words):
        said = [choice for choice in verb.choices if choice in message.lower()]
        return f" {said[0]}" if said and not begun else ""
    if name in SLOTS:
        return _phrase(begun, message)
    source = message.lower() if verb.words else message
    if not begun:
        return "" if rest else _first_name(name, source)
    at = source.find(begun)
    if at < 0 or (verb.listing and begun in POINTERS):
        return ""
    tail = source[at + len(begun) :]
    guess = re.split(r"\W", tail, maxsplit=1)[0]
    guess += _name_at(tail[len(guess) :])
    return guess + (
        SEPARATOR.rstrip() if name in ("compare", "gradient") and "|" not in rest else ""
    )


def _phrase(begun: str, message: str) -> str:
    if begun:
        at = message.rfind(begun)
        return message[at + len(begun) :].rstrip("\"”'\u2019") if at >= 0 else ""
    match = _PHRASE.search(message)
    return f" {match[match.lastgroup or 0]}" if match else ""


def _first_name(verb: str, message: str) -> str:
    if VERBS[verb].words:
        start = next((m for m in _WORD.finditer(message) if m[0] not in NOT_IN_A_NAME), None)
        return _name_at(f" {message[start.start() :]}") if start else ""
    if not VERBS[verb].listing and verb != "sell":
        colour = next((c for c in _WORD.findall(message) if c in VERBS[verb].choices), None)
        return f" {colour}" if colour else ""
    marker = r"\b(?:my(?: old)?|an?) " if verb == "sell" else r"\bthe (?!seller|owner)"
    if found := re.search(marker, message, re.IGNORECASE):
        return _name_at(message[found.end() - 1 :])
    return " it" if verb not in ("sell", "compare") else ""


def _name_at(text: str) -> str:
    """The words at the start of the text, up to the first that is unlikely to be part of a name."""
    name = ""
    for _ in range(3):
        word = re.match(rf" {_WORD.pattern}", text[len(name) :])
        if not word or word[0].strip().lower() in NOT_IN_A_NAME:
            break
        name += word[0]
    return name
