"""Which bytes may come next, so that a model can only write valid commands.

llama.cpp's grammars cannot say "a span of this message" unless they are built from the visitor's
text, and they test the whole vocabulary at every step. This automaton treats the message as data,
and is asked about the likeliest tokens only.
"""

import re
import string
import unicodedata
from collections.abc import Iterator
from typing import Literal, NamedTuple

from chat.actions.declaring import Part
from chat.language.quantities import FREE, figures
from chat.local.commands import BAR, MAX_COMMANDS, MAX_ROLES, VERBS

MAX_QUERY_BYTES = 80
_QUERY_BYTES = frozenset((string.ascii_letters + string.digits + "'\"-.,&+/%").encode())
_UNSPACED_SCRIPTS = 0x0E00
"""From Thai on come the scripts that put no space between words."""


_Stage = Literal["command", "next", "value", "word", "after word"]


class _Place(NamedTuple):
    """Where in the output a state stands: which command, and how much of it has been begun."""

    line: int
    verb: str = ""
    heads: int = 0
    roles: int = 0
    role: str = ""

    @property
    def part(self) -> Part:
        verb = VERBS[self.verb]
        return verb.roles[self.role] if self.role else verb.head or Part()


class _State(NamedTuple):
    kind: Literal["literal", "span", "words", "end"]
    place: _Place
    rest: bytes = b""
    """For a literal, what is left of it."""
    then: _Stage = "command"
    """For a literal, the stage that follows it."""
    at: int = 0
    """For a span, its position in the message. Within search words, their length so far."""


States = frozenset[_State]
_END = _State("end", _Place(0))


class Constraint:
    def __init__(self, message: str, refs: tuple[str, ...] = ()) -> None:
        """`refs` are the L-refs that may be named."""
        self._message = message.encode()
        self._offered = {"listing": refs, "amount": tuple(figures(message))}
        self._starts, self._ends = _word_edges(message)
        words = re.findall(r"[^\s|,;!?]+", message)
        self._foreign = {word.encode() for word in words if not word.isascii()}
        self._steps: dict[tuple[States, int], States] = {}
        self.start: States = frozenset(self._enter("command", _Place(1)))

    def advance(self, states: States, data: bytes) -> States:
        """The states after these bytes: empty when they are not allowed."""
        for byte in data:
            key = (states, byte)
            if key not in self._steps:
                self._steps[key] = frozenset(n for s in states for n in self._step(s, byte))
            states = self._steps[key]
            if not states:
                break
        return states

    @staticmethod
    def complete(states: States) -> bool:
        return _END in states

    def forced(self, states: States) -> bytes:
        """The bytes that must come next, whatever the model thinks."""
        text = b""
        while all(state.kind == "literal" for state in states):
            following = {state.rest[:1] for state in states}
            if len(following) != 1:
                break
            text += following.pop()
            states = self.advance(states, text[-1:])
        return text

    def _step(self, state: _State, byte: int) -> Iterator[_State]:
        kind, place, rest, then, at = state
        if kind == "literal" and rest[0] == byte:
            if rest[1:]:
                yield _State(kind, place, rest[1:], then, at)
            else:
                yield from self._enter(then, place, at)
        elif kind == "span" and self._message[at] == byte:
            if byte == ord("|") and VERBS[place.verb].is_divided:
                return
            if at + 1 < len(self._message):
                yield _State(kind, place, at=at + 1)
            if at + 1 in self._ends:
                yield from self._enter("next", place)
        elif kind == "words" and byte in _QUERY_BYTES:
            yield from self._enter("after word", place, at + 1)

    def _enter(self, stage: _Stage, place: _Place, length: int = 0) -> Iterator[_State]:
        match stage:
            case "command":
                yield from self._verbs(place.line)
            case "next":
                yield from self._next(place)
            case "value":
                yield from self._value(place)
            case "word":
                yield from self._word(place, length)
            case "after word":
                yield from self._next(place)
                if length < MAX_QUERY_BYTES:
                    yield _State("words", place, at=length)
                    yield _State("literal", place, b" ", "word", length + 1)

    def _verbs(self, line: int) -> Iterator[_State]:
        for name in VERBS:
            if name != "none" or line == 1:
                for text in (name, f" {name}"):
                    yield _State("literal", _Place(line, name), text.encode(), "next")

    def _word(self, place: _Place, length: int) -> Iterator[_State]:
        """Words of the model's own are ASCII; any other must be copied, to stay valid UTF-8."""
        yield _State("words", place, at=length)
        for word in self._foreign:
            yield _State("literal", place, word, "after word", length + len(word))

    def _value(self, place: _Place) -> Iterator[_State]:
        part = place.part
        for choice in (*part.choices, *self._offered.get(part.takes, ())):
            if part.may_be_free or choice != FREE:
                yield _State("literal", place, choice.encode(), "next")
        if part.is_copied:
            yield from (_State("span", place, at=start) for start in self._starts)
        if part.takes == "words":
            yield from self._word(place, 0)

    def _next(self, place: _Place) -> Iterator[_State]:
        """After a verb or a value: another head, a role, another command or the end."""
        line, name, heads, roles, _ = place
        verb = VERBS[name]
        if verb.head and heads < verb.most and not roles:
            joint = f"{BAR} " if heads else " "
            yield _State("literal", _Place(line, name, heads + 1), joint.encode(), "value")
        if verb.head and heads < verb.fewest:
            return
        for role, part in verb.roles.items() if roles < MAX_ROLES else ():
            begun = _Place(line, name, heads, roles + 1, role)
            if part.is_bare:
                yield _State("literal", begun, f"{BAR} {role}".encode(), "next")
            elif any(self._value(begun)):
                yield _State("literal", begun, f"{BAR} {role} ".encode(), "value")
        yield _END
        if line < MAX_COMMANDS and name != "none":
            yield _State("literal", _Place(line + 1), b"\n", "command")


def _word_edges(message: str) -> tuple[set[int], set[int]]:
    """The byte offsets at which a span may start and end: never inside a word or a character."""
    starts, ends, offset = set(), set(), 0
    for before, after in zip(f" {message}", f"{message} ", strict=True):
        if not _joined(before, after):
            if not after.isspace():
                starts.add(offset)
            if not before.isspace():
                ends.add(offset)
        offset += len(after.encode())
    return starts, ends


def _joined(before: str, after: str) -> bool:
    if before.isspace() or after.isspace():
        return False
    attached = unicodedata.category(after)[0] == "M" or "\U0001f3fb" <= after <= "\U0001f3ff"
    if attached or "\u200d" in (before, after):
        return True
    return all(
        unicodedata.category(c)[0] in "LNM" and ord(c) < _UNSPACED_SCRIPTS for c in (before, after)
    )
