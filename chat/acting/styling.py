"""The actions that change the visitor's own page."""

from dataclasses import replace
from typing import Any

from chat.acting.reply import Button, Reply
from chat.actions import Action, Hide, Redo, Reset, Text, Theme, Undo, Unhide
from chat.actions.styling import SHADES
from market.look import (
    Look,
    LookError,
    a_shade,
    change_look,
    described_change,
    get_look,
    redo_look,
    reset_look,
    resolve_colour,
    undo_look,
)
from market.look.values import MODES

_PARTS = {"accent": "the colour of the buttons", "size": "the text size"}
_UNDO = Button(Undo().describe(), actions=(Undo(),))


def restyle(reply: Reply, action: Theme | Text | Hide | Unhide) -> Action:
    before = get_look(reply.visitor)
    try:
        if isinstance(action, Theme):
            action = _with_css_colours(_shaded(action, before, reply.screen.last))
        changes = _changes(action)
        changed = change_look(visitor=reply.visitor, same_step=reply.restyled, **changes)
    except LookError as error:
        return reply.decline(str(error))
    _turn_to_the_look(reply)
    if not changed:
        reply.say(_unchanged(action), as_asked=False)
        return action
    reply.say(described_change(before, get_look(reply.visitor)))
    if not reply.restyled:
        reply.buttons.append(_UNDO)
    reply.restyled = True
    return action


def take_back(reply: Reply, action: Undo | Redo | Reset) -> Action:
    visitor, before = reply.visitor, get_look(reply.visitor)
    back = _UNDO
    match action:
        case Undo(part=part):
            changed = undo_look(visitor=visitor, part=part)
            what = f" to {_PARTS.get(part, f'the {part}')}" if part else ""
            done, idle = "I took that back.", f"There is no change{what} to undo."
            back = Button(Redo.label, actions=(Redo(),))
        case Redo():
            changed = redo_look(visitor=visitor)
            if not changed and isinstance(last := reply.screen.last, Hide):  # "Bring it back."
                return restyle(reply, Unhide(section=last.section))
            done, idle = "I made the change again.", "There is no change to redo."
        case Reset():
            changed = reset_look(visitor=visitor)
            done, idle = "Your page is back to the default look.", "Your page has the default look."
    reply.say(done if changed else idle, as_asked=changed)
    if changed:
        if not isinstance(action, Reset):
            reply.say(described_change(before, get_look(visitor)))
        reply.buttons.append(back)
        reply.restyled = False
    _turn_to_the_look(reply)
    return action


def _turn_to_the_look(reply: Reply) -> None:
    """Beside a listing or a form, "too big" is more likely about that."""
    if reply.screen.subject not in ("listing", "sale"):
        reply.screen = replace(reply.screen, subject="look")


def _changes(action: Theme | Text | Hide | Unhide) -> dict[str, Any]:
    if isinstance(action, Theme):
        return action.model_dump(exclude={"type", "url", "foreign"})
    if isinstance(action, Text):
        return {"texts": {action.slot: action.value}}
    return {action.type: [action.section]}


def _unchanged(action: Theme | Text | Hide | Unhide) -> str:
    if isinstance(action, Theme) and action.text_size:
        return f"The text cannot get any {action.text_size}."
    return "Your page is like that already."


def _shaded(action: Theme, look: Look, last: Action | None) -> Theme:
    """A bare "darker" is for the colour that was just set, and for the mode where there is none."""
    is_buttons = isinstance(last, Theme) and last.accent and not (last.background or last.gradient)
    if is_buttons and action.background in SHADES and not action.accent:
        action = action.model_copy(update={"accent": action.background, "background": None})
    changes: dict[str, Any] = {}
    if action.accent in SHADES:
        if not look.accent:
            raise LookError("Name a colour for the buttons, such as “dark green”.")
        changes["accent"] = a_shade(action.accent, look.accent)
    if action.background in SHADES:
        colours = tuple(a_shade(action.background, colour) for colour in look.page_colours)
        mode = action.background.removesuffix("er")
        changes["background"] = None if look.gradient else next(iter(colours), mode)
        changes["gradient"] = colours if look.gradient else None
    return action.model_copy(update=changes)


def _with_css_colours(action: Theme) -> Theme:
    if (shade := (action.background or "").casefold()) in MODES:
        action = action.model_copy(update={"mode": shade, "background": None})
    colours = {
        "background": action.background and _colour(action.background),
        "accent": action.accent and _colour(action.accent),
        "gradient": action.gradient and tuple(map(_colour, action.gradient)),
    }
    return action.model_copy(update=colours)


def _colour(words: str) -> str:
    if colour := resolve_colour(words):
        return colour
    raise LookError(f"I don't know the colour “{words}”. Try a name such as teal.")
