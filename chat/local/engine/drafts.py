"""Guessing how a command goes on, from the message that it copies from.

Checking a guessed token inside a batch costs a fraction of generating it alone. The model has the
last word on each, so a wrong guess costs time and never changes the reply.
"""

import re

from chat.actions.buying import QUESTION
from chat.actions.declaring import POINTERS, Part, Verb
from chat.language.words import NOT_IN_A_NAME
from chat.local.commands import BAR, VERBS
from chat.local.prompt import CONTEXTS
from market.core.amounts import find_amounts

_WORD = re.compile(r"[\w#][\w'\u2019-]*")
_PHRASE = re.compile(
    r"""(?:^|[\s:])["“'\u2018](?P<quoted>.+)["”'\u2019]|(?:\b(?:says?|reads?)\b:?|:) (?P<said>.+)"""
    r"|(?:logo|headline|tagline|slogan|name|title|site)\b.*?\b(?:to|be) (?P<set>.+)"
)
_SENTENCE_END = re.compile(r"(?<=[.!?]) +")
_LIKELIEST_SUMS = ("at", "price", "max")
_LONG_SPANS = ("notes", "draft")
_EVERYDAY_WORDS = {"answer", "check", "more", "none", "open", "price", "show", "value"}
_VERB_FOR = {form: verb for verb in set(VERBS) - _EVERYDAY_WORDS for form in (verb, f"{verb}ing")}
_USUAL_VERB = {"listing": "check", "search": "refine", "sale": "edit"}


def likeliest_verb(user_message: str, message: str) -> str:
    """One that the message names, or else the usual one in its context."""
    if named := next(filter(None, map(_VERB_FOR.get, _WORD.findall(message.lower()))), None):
        return named
    subject = next((s for s in _USUAL_VERB if user_message.startswith(CONTEXTS[s])), None)
    if subject == "listing" and _unused_figure("", message):
        return "offer"
    return _USUAL_VERB[subject] if subject else "search"


def draft(written: str, message: str) -> str:
    """The likeliest continuation of `written`, or nothing when there is no good guess."""
    line = written.rsplit("\n", 1)[-1].lstrip()
    name, _, rest = line.partition(" ")
    if (verb := VERBS.get(name)) is None:
        return ""
    part, begun = verb.head, rest
    if verb.is_divided and "|" in rest:
        begun = rest.rsplit("|", 1)[-1].lstrip()
        if verb.roles:
            role, _, begun = begun.partition(" ")
            if not role:
                return _next_role(verb, line, message).removeprefix(BAR)
            if (part := verb.roles.get(role)) is None:
                return ""
    guess = _value(verb, part, begun, line, message) if part else ""
    guess = guess.removeprefix(" ") if line.endswith(" ") else guess
    if verb.most > 1 and "|" not in rest and (begun or guess) not in ("", "them"):
        return guess + BAR
    ends_head = part is verb.head or (part and part.is_bare and verb.whole)
    return guess + (_next_role(verb, line + guess, message) if ends_head else "")


def _next_role(verb: Verb, line: str, message: str) -> str:
    if verb.whole:
        question = _question("", message)
        return f"{BAR} {verb.whole}{question}" if question.strip() != message else ""
    role = next((role for role in _LIKELIEST_SUMS if role in verb.roles), None)
    figure = role and _unused_figure(line, message)
    return f"{BAR} {role} {figure}" if figure else ""


def _unused_figure(line: str, message: str) -> str:
    sums = (a.figure for a in find_amounts(message) if a.looks_like_money and a.figure not in line)
    return next(sums, "")


def _value(verb: Verb, part: Part, begun: str, line: str, message: str) -> str:
    if part.takes == "amount":
        return "" if begun else f" {_unused_figure(line, message)}".rstrip()
    if part.takes == "phrase":
        return _phrase(begun, message)
    if part is QUESTION:
        return _question(begun, message)
    if not begun:
        said = [word for word in _WORD.findall(message.lower()) if word in part.choices]
        if said and not (part.takes == "listing" and said[0] == "it"):
            return f" {said[0]}"
        return _first_name(verb, part, message) if part is verb.head else ""
    at = message.find(begun)
    if at < 0 or not part.takes or (part.takes == "listing" and begun in POINTERS):
        return ""
    tail = message[at + len(begun) :]
    if part.field in _LONG_SPANS:
        return re.split(r"[,.;?!]", tail, maxsplit=1)[0]
    guess = re.split(r"\W", tail, maxsplit=1)[0]
    return guess + _name_at(tail[len(guess) :], message)


def _phrase(begun: str, message: str) -> str:
    if begun:
        at = message.rfind(begun)
        return message[at + len(begun) :].rstrip("\"”'\u2019") if at >= 0 else ""
    match = _PHRASE.search(message)
    return f" {match[match.lastgroup or 0]}" if match else ""


def _question(begun: str, message: str) -> str:
    if begun:
        at = message.find(begun)
        return _SENTENCE_END.split(message[at + len(begun) :])[0] if at >= 0 else ""
    sentences = _SENTENCE_END.split(message)
    return " " + (" ".join(each for each in sentences if "?" in each) or sentences[-1])


def _first_name(verb: Verb, part: Part, message: str) -> str:
    if part.takes == "words":
        start = next(
            (m for m in _WORD.finditer(message) if m[0].lower() not in NOT_IN_A_NAME), None
        )
        return _name_at(f" {message[start.start() :]}", message) if start else ""
    if part.choices and part.takes != "listing":
        return ""
    marker = r"\b(?:the|my) (?!seller|owner)" if part.choices else r"\b(?:my(?: old)?|an?) "
    if len(message) < 60 and (found := re.search(marker, message, re.IGNORECASE)):
        return _name_at(message[found.end() - 1 :], message)
    return " it" if part.choices and verb.fewest and verb.most == 1 else ""


def _name_at(text: str, message: str) -> str:
    """The words at the start of the text, up to the first that is unlikely to be part of a name."""
    name, figure = "", _unused_figure("", message)
    for _ in range(3):
        word = re.match(rf" ({_WORD.pattern})", text[len(name) :])
        if not word or word[1].lower() in NOT_IN_A_NAME or word[1] == figure:
            break
        name += word[0]
    return name
