"""Other ways to type a labelled message: with chatter, slips, or one more requirement."""

import random
import re
import string
from collections.abc import Callable
from functools import cache
from pathlib import Path

from chat.local.commands import VERBS, Command, render
from training.rows import DATA, Row, can_be_written, fill, read_rows

_BUYERS_VERBS = {"offer", "check", "show", "buy", "none"}
_OPENERS = ("hi, ", "hey ", "Hello! ", "ok ", "Hi there, ", "um ", "so ", "actually, ", "hmm, ")
_CLOSERS = (" please", " pls", ", thanks", " thx", "!", "...", " :)", ".")
_JOINS = (", ", ", ", " ", " ", ". ", " - ", " and ")
_PUNCTUATION: tuple[Callable[[str], str], ...] = (
    str,
    lambda text: text.rstrip("?.!"),
    lambda text: re.sub(r"[,.!?]+(?= |$)", "", text),
    lambda text: text.replace("'", ""),
    lambda text: text.replace("'", "’"),
)
_SAME_AS = {"min": "max", "around": "max", "in": "near", "within": "near"}
"""A message has one budget and one place."""


def with_clause(
    message: str, commands: list[Command], values: dict[str, str], chance: random.Random
) -> tuple[str, list[Command]]:
    """A requirement reads the same after any search, so a few rows of each teach every mix."""
    *others, last = commands
    if others or not (last.verb == "refine" or (last.verb in ("search", "watch") and last.heads)):
        return message, commands
    clause, (added,) = chance.choice(_clauses()).filled(values)
    had = {_SAME_AS.get(role, role) for role, _ in last.roles}
    if any(_SAME_AS.get(r, r) in had or (v and v in message) for r, v in added.roles):
        return message, commands
    join = chance.choice(_JOINS) if message[-1].isalnum() else " "
    longer = message + join + clause, [last._replace(roles=last.roles + added.roles)]
    return longer if can_be_written(*longer) else (message, commands)


@cache
def _clauses() -> list[Row]:
    return [row for row in read_rows([DATA / "shopping" / "clauses.tsv"]) if not row.held_out]


def with_misspelt_thing(thing: str, chance: random.Random) -> str:
    """To be copied as typed: search mends it by the store's words, where a model would guess."""
    return " ".join(_slipped(word, chance) if len(word) > 4 else word for word in thing.split())


def varied(
    message: str,
    commands: list[Command],
    subject: str,
    values: dict[str, str],
    chance: random.Random,
) -> tuple[str, list[Command]]:
    if phrase := _phrase(commands):
        return _with_another_phrase(message, commands, phrase, chance)
    typed, verbs = message, {command.verb for command in commands}
    plain = message, commands
    if subject == "listing" and verbs <= _BUYERS_VERBS:
        typed = _with_chatter(typed, values, chance)
        if typed != message:
            commands = [_with_its_span(command, message) for command in commands]
    elif chance.random() < 0.08:
        typed = chance.choice(_OPENERS) + typed
    elif chance.random() < 0.05 and typed[-1].isalnum():
        typed += chance.choice(_CLOSERS)
    for _ in range(chance.choices((0, 1, 2), (84, 12, 4))[0]):
        typed = _with_typo(typed, render(commands).lower(), chance)
    repunctuate = chance.choices(_PUNCTUATION, (73, 12, 8, 3.5, 3.5))[0]
    typed = repunctuate(_recased(typed, chance))
    retyped = [_as_typed(command, typed, repunctuate) for command in commands]
    return (typed, retyped) if typed and can_be_written(typed, retyped) else plain


def _with_its_span(command: Command, message: str) -> Command:
    """What was the whole message is now only a part of it."""
    role = VERBS[command.verb].whole
    if not role or dict(command.roles).keys() & {role, "again"}:
        return command
    return command._replace(roles=(*command.roles, (role, message)))


def _recased(message: str, chance: random.Random) -> str:
    cases = (message, message.lower(), message[0].upper() + message[1:], message.upper())
    return chance.choices(cases, (62, 20, 17, 1))[0]


def _with_typo(message: str, label: str, chance: random.Random) -> str:
    """Never in a word that is to be copied."""
    free = [m for m in re.finditer(r"\b[a-z]{4,}\b", message) if m[0] not in label]
    if len(free) < 2:
        return message
    word = chance.choice(free)
    return message[: word.start()] + _slipped(word[0], chance) + message[word.end() :]


def _slipped(word: str, chance: random.Random) -> str:
    at = chance.randrange(1, len(word) - 1)
    one, two = word[at], word[at + 1]
    slips = (two, two + one, one + one + two, chance.choice(string.ascii_lowercase) + two)
    return word[:at] + chance.choice(slips) + word[at + 2 :]


def _as_typed(command: Command, message: str, repunctuate: Callable[[str], str]) -> Command:
    """Copying a name in its own case takes the same tokens, which is what keeps it whole."""

    def found(text: str) -> str:
        pattern = rf"(?<!\w){re.escape(text)}(?!\w)"
        match = re.search(pattern, message) or re.search(pattern, message, re.IGNORECASE)
        return match[0] if match else text

    values = []
    for part, value in command.parts():
        is_own = part.takes == "words"
        if value in part.choices or part.field == "drop" or not value:
            values.append(value)
        else:
            text = value if value.lower() in message.lower() else repunctuate(value)
            values.append(" ".join(map(found, found(text).split(" "))) if is_own else found(text))
    return command.with_values(values)


@cache
def _chatter(where: str) -> list[str]:
    lines = (Path(__file__).parent / "chatter.tsv").read_text(encoding="utf-8").splitlines()
    return [sentence for place, sentence in (line.split("\t") for line in lines) if place == where]


def _with_chatter(message: str, values: dict[str, str], chance: random.Random) -> str:
    before = chance.sample(_chatter("before"), chance.choices((0, 1, 2), (68, 26, 6))[0])
    after = chance.sample(_chatter("after"), chance.random() < 0.17)
    if after and message[-1].isalnum():
        message += "."
    return fill(" ".join([*before, message, *after]), values)


def _phrase(commands: list[Command]) -> str:
    return next((v for c in commands for part, v in c.parts() if part.takes == "phrase"), "")


@cache
def _phrases() -> list[str]:
    rows = (row for row in read_rows() if not row.held_out and "{" not in row.label)
    return [phrase for row in rows if (phrase := _phrase(row.filled({})[1]))]


def _with_another_phrase(
    message: str, commands: list[Command], phrase: str, chance: random.Random
) -> tuple[str, list[Command]]:
    """A phrase is copied, not understood, so any other may stand in its place."""
    if message.count(phrase) != 1 or chance.random() < 0.5:
        return message, commands
    other = chance.choice(_phrases())
    swapped = [c._replace(heads=(other,)) if c.heads == (phrase,) else c for c in commands]
    return message.replace(phrase, other), swapped
