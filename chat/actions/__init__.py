"""The vocabulary: everything that a message can ask for, whichever tier reads it.

Each action is declared once, with its fields, its rule for the hosted model, its commands for the
local one and its button's label. This package imports no Django.
"""

import re
from collections.abc import Iterable
from typing import Annotated, get_args

from pydantic import Field, TypeAdapter

from chat.actions.buying import Checkout, Compare, Message, Offer, Pick, Respond, Show
from chat.actions.finding import Search, Watch
from chat.actions.selling import Appraise, Manage, Sell
from chat.actions.site import Answer, Nothing, Open
from chat.actions.styling import Hide, Redo, Reset, Text, Theme, Undo, Unhide

__all__ = [
    "ACTIONS", "KINDS", "MAX_ACTIONS", "Action", "Answer", "Appraise", "Checkout", "Compare",
    "Hide", "Manage", "Message", "Nothing", "Offer", "Open", "Pick", "Redo", "Reset", "Respond",
    "Search", "Sell", "Show", "Text", "Theme", "Undo", "Unhide", "Watch", "joined", "listing_ref",
]  # fmt: skip

MAX_ACTIONS = 3
"""How many are carried out for one message. The reply offers any others as buttons."""

Action = (
    Search | Watch | Show | Compare | Checkout | Offer | Message | Respond
    | Sell | Manage | Appraise | Theme | Text | Hide | Unhide | Undo | Redo | Reset
    | Answer | Open | Pick | Nothing
)  # fmt: skip

KINDS: dict[str, type[Action]] = {
    kind.model_fields["type"].default: kind for kind in get_args(Action)
}
Tagged = Annotated[Action, Field(discriminator="type")]
ACTIONS: TypeAdapter[list[Action]] = TypeAdapter(list[Tagged])


def listing_ref(text: str) -> int | None:
    """The id in an L-ref such as "L12"."""
    match = re.fullmatch(r"[Ll]([0-9]{1,9})", text.strip())
    return int(match[1]) if match else None


def joined(actions: Iterable[Action]) -> tuple[Action, ...]:
    """Themes together describe one look, and checkouts one purchase, so each kind becomes one."""
    result: list[Action] = []
    for action in dict.fromkeys(actions):
        at = next((i for i, other in enumerate(result) if other.type == action.type), None)
        earlier = None if at is None else result[at]
        if at is not None and isinstance(earlier, Theme):
            result[at] = earlier.model_copy(update=action.model_dump(exclude_none=True))
        elif at is not None and isinstance(earlier, Checkout) and isinstance(action, Checkout):
            result[at] = Checkout(refs=earlier.refs + action.refs)
        else:
            result.append(action)
    return tuple(result)
