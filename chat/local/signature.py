"""A digest of all that an adapter is trained against, which the adapter's file carries."""

import hashlib
from decimal import Decimal

from chat.local import commands, prompt

SIGNATURE_KEY = "parley.signature"
BASE_MODEL_KEY = "parley.base_model"


def signature() -> str:
    """Changes with the prompt, the user message's layout or the command language."""
    line = prompt.Line(7, "Tall pine chest of drawers", Decimal(40), "$40")
    parts = (
        prompt.local_prompt(prompt.Catalog(("Furniture", "Toys"), (line,)), lambda _: 0),
        prompt.user_message("any drawers?", ("dark", "no footer"), (line, line)),
        commands.render([commands.Command("compare", ("a", "b")), commands.Command("dark")]),
        repr(sorted(commands.VERBS.items())),
    )
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]
