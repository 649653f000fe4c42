"""The actions that change the visitor's own page."""

from typing import Any

from chat.acting.reply import Button, Reply
from chat.actions import Action, Hide, Nothing, Reset, Text, Theme, Undo, Unhide
from market.look import LookError, change_look, reset_look, resolve_colour, undo_look


def restyle(reply: Reply, action: Theme | Text | Hide | Unhide) -> Action:
    try:
        if isinstance(action, Theme):
            action = _with_css_colours(action)
        changes = _changes(action)
        changed = change_look(visitor=reply.visitor, same_step=reply.restyled, **changes)
    except LookError as error:
        reply.say(str(error), as_asked=False)
        return Nothing()
    if not changed:
        reply.say(_unchanged(action), as_asked=False)
        return action
    reply.say(f"{_described(action)}.")
    if not reply.restyled:
        reply.buttons.append(Button("Undo the last change", actions=(Undo(),)))
    reply.restyled = True
    return action


def take_back(reply: Reply, action: Undo | Reset) -> Action:
    if isinstance(action, Undo):
        changed = undo_look(visitor=reply.visitor)
        done, idle = "I took back the last change.", "There is no change to undo."
    else:
        changed = reset_look(visitor=reply.visitor)
        done, idle = "Your page is back to the default look.", "Your page has the default look."
    reply.say(done if changed else idle, as_asked=changed)
    return action


def _described(action: Theme | Text | Hide | Unhide) -> str:
    if isinstance(action, Text):
        return f"Your {action.slot} now says “{action.value}”"
    if not isinstance(action, Theme):
        verb = "are" if action.section.endswith("s") else "is"
        return f"The {action.section} {verb} {'hidden' if isinstance(action, Hide) else 'back'}"
    parts = (
        action.mode and f"{action.mode} mode",
        action.background and f"a background in {action.background}",
        action.gradient and f"a gradient from {' to '.join(action.gradient)}",
        action.accent and f"buttons in {action.accent}",
        action.text_size and f"{action.text_size} text",
    )
    return f"Your page now has {' and '.join(part for part in parts if part)}"


def _changes(action: Theme | Text | Hide | Unhide) -> dict[str, Any]:
    if isinstance(action, Theme):
        return action.model_dump(exclude={"type", "url"})
    if isinstance(action, Text):
        return {"texts": {action.slot: action.value}}
    return {action.type: [action.section]}


def _unchanged(action: Theme | Text | Hide | Unhide) -> str:
    if isinstance(action, Theme) and action.text_size:
        return f"The text cannot get any {action.text_size}."
    return "Your page is like that already."


def _with_css_colours(action: Theme) -> Theme:
    colours = {
        "background": action.background and _colour(action.background),
        "accent": action.accent and _colour(action.accent),
        "gradient": action.gradient and tuple(map(_colour, action.gradient)),
    }
    return action.model_copy(update=colours)


def _colour(words: str) -> str:
    if colour := resolve_colour(words):
        return colour
    raise LookError(f"I don't know the colour “{words}”. Try a name such as teal, or #0a7d74.")
