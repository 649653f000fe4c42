"""The command language that a local model writes: one to three lines of `verb argument | argument`.

It is far shorter than JSON, and on a CPU every token counts.
"""

from dataclasses import dataclass
from typing import NamedTuple, get_args

import webcolors

from chat.actions import MAX_ACTIONS, MAX_COMPARED, Page, Section, Slot, Topic

POSITIONS = ("first", "second", "third", "fourth", "fifth", "last")
POINTERS = ("it", "them", *POSITIONS, "cheaper", "dearer")
COLOURS = tuple(webcolors.names())
SLOTS: tuple[Slot, ...] = get_args(Slot)
"""Each is also the verb that sets its text."""
SEPARATOR = " | "


@dataclass(frozen=True)
class Verb:
    """How many arguments a verb takes, and what each may be."""

    fewest: int = 0
    most: int = 0
    choices: tuple[str, ...] = ()
    span: bool = False
    """Text copied from the message."""
    words: bool = False
    """Search words of the model's own."""
    listing: bool = False
    """An L-ref."""


_BARE = Verb()
_QUERY = Verb(0, 1, words=True)
_LISTING = Verb(1, 1, POINTERS, span=True, listing=True)
_COLOUR = Verb(1, 1, COLOURS, span=True)
_PHRASE = Verb(1, 1, span=True)
_SECTION = Verb(1, 1, get_args(Section))

VERBS: dict[str, Verb] = {
    "search": _QUERY,
    "refine": _QUERY,
    "watch": _QUERY,
    "show": _LISTING,
    "buy": _LISTING,
    "offer": _LISTING,
    "ask": _LISTING,
    "compare": Verb(1, MAX_COMPARED, POINTERS, span=True, listing=True),
    "sell": Verb(0, 1, span=True),
    "dark": _BARE,
    "light": _BARE,
    "larger": _BARE,
    "smaller": _BARE,
    "background": _COLOUR,
    "accent": _COLOUR,
    "gradient": Verb(2, 4, COLOURS, span=True),
    "logo": _PHRASE,
    "headline": _PHRASE,
    "tagline": _PHRASE,
    "hide": _SECTION,
    "unhide": _SECTION,
    "undo": _BARE,
    "reset": _BARE,
    "answer": Verb(1, 1, get_args(Topic)),
    "open": Verb(1, 1, get_args(Page)),
    "none": _BARE,
}


class Command(NamedTuple):
    verb: str
    arguments: tuple[str, ...] = ()


def render(commands: list[Command]) -> str:
    """Each line starts with a space, so that its verb is the whole-word token the model knows."""
    return "\n".join(f" {verb} {SEPARATOR.join(args)}".rstrip() for verb, args in commands)


def parse(text: str) -> list[Command]:
    """Read a model's output. Raises ValueError when a line is not a command."""
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    if not 1 <= len(lines) <= MAX_ACTIONS:
        raise ValueError(f"Expected 1 to {MAX_ACTIONS} commands, not {len(lines)}.")
    return [_parse_line(line) for line in lines]


def _parse_line(line: str) -> Command:
    name, _, rest = line.partition(" ")
    verb = VERBS.get(name)
    if verb is None:
        raise ValueError(f"{name!r} is not a command.")
    parts = rest.split(SEPARATOR) if verb.most > 1 else [rest]
    arguments = tuple(part.strip() for part in parts if part.strip())
    if not verb.fewest <= len(arguments) <= verb.most:
        raise ValueError(f"{name!r} takes {verb.fewest} to {verb.most} arguments.")
    if not (verb.span or verb.words) and not set(arguments) <= set(verb.choices):
        raise ValueError(f"{name!r} takes one of: {', '.join(verb.choices)}.")
    return Command(name, arguments)
