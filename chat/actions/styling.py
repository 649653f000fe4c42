"""The actions on the visitor's own page."""

from typing import Literal, get_args

import webcolors

from chat.actions.declaring import BaseAction, Part, Verb, naming

Slot = Literal["logo", "headline", "tagline"]
Section = Literal["banner", "categories", "photos", "footer"]
LookPart = Literal["mode", "background", "gradient", "accent", "size", Slot]
SHADES = ("lighter", "darker")
"""In place of a colour, they change the one that is there."""

_SECTION = Part(choices=naming("section", get_args(Section)))


def _colour(name: str, *others: str) -> Part:
    return Part(name, "span", naming(name, (*webcolors.names(), *others)))


class Theme(BaseAction):
    """Colours arrive as the visitor's words and leave as a CSS name or hex."""

    type: Literal["theme"] = "theme"
    mode: Literal["dark", "light"] | None = None
    background: str | None = None
    gradient: tuple[str, ...] | None = None
    accent: str | None = None
    text_size: Literal["larger", "smaller"] | None = None

    label = "Restyle:"
    rule = (
        "Only when they ask to change the PAGE; a thing's colour or size never is. Set only what "
        "changes. A gradient has 2 or more colours, and the accent is for buttons and links. A "
        "colour is their own word or hex code; for a mood, choose CSS colour names. A background "
        "or an accent may also be just lighter or darker."
    )
    usage = (
        "dark, light, larger, smaller, background COLOUR, accent COLOUR, gradient COLOUR | COLOUR"
    )
    verbs = (
        *(Verb(mode, sets={"mode": mode}) for mode in ("dark", "light")),
        *(Verb(size, sets={"text_size": size}) for size in ("larger", "smaller")),
        Verb("background", _colour("background", *SHADES)),
        Verb("accent", _colour("accent", *SHADES)),
        Verb("gradient", _colour("gradient"), fewest=2, most=4),
    )

    def describe(self) -> str:
        parts = (
            self.mode and f"{self.mode} mode",
            self.background and f"{self.background} background",
            self.gradient and " to ".join(self.gradient),
            self.accent and f"{self.accent} buttons",
            self.text_size and f"{self.text_size} text",
        )
        return f"{self.label} {', '.join(part for part in parts if part)}"


class Text(BaseAction):
    type: Literal["text"] = "text"
    slot: Slot
    value: str

    label = "Set the {slot}: {value}"
    rule = (
        "New words for that part of the page. The value is their phrase copied from this message, "
        "character for character, without the quotes around it. Never write one yourself."
    )
    usage = "logo TEXT, headline TEXT, tagline TEXT"
    verbs = tuple(Verb(s, Part("value", "phrase"), sets={"slot": s}) for s in get_args(Slot))


class Hide(BaseAction):
    type: Literal["hide"] = "hide"
    section: Section

    label = "Hide the {section}"
    rule = "Take that part off their page."
    usage = "hide " + "/".join(get_args(Section))
    verbs = (Verb("hide", _SECTION),)


class Unhide(BaseAction):
    type: Literal["unhide"] = "unhide"
    section: Section

    label = "Show the {section}"
    rule = "Put it back."
    usage = "unhide (the same)"
    verbs = (Verb("unhide", _SECTION),)


class Undo(BaseAction):
    type: Literal["undo"] = "undo"
    part: LookPart | None = None

    label = "Undo"
    rule = "Take back the last change to the look, or with a part, their change to that part."
    usage = "undo, undo PART"
    verbs = (Verb("undo", Part(choices=naming("part", get_args(LookPart))), fewest=0),)

    def describe(self) -> str:
        return f"{self.label} the {self.part or 'last change'}"


class Redo(BaseAction):
    type: Literal["redo"] = "redo"

    label = "Redo the change"
    rule = "Make the change again that was just undone."
    usage = "redo"
    verbs = (Verb("redo"),)


class Reset(BaseAction):
    type: Literal["reset"] = "reset"

    label = "Reset the look"
    rule = "Return to the default look."
    usage = "reset"
    verbs = (Verb("reset"),)
