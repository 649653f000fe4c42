"""A visitor's own look for the site. Importing this package needs no database or settings."""

from market.look.colours import resolve_colour
from market.look.services import change_look, get_look, merge_looks, reset_look, undo_look
from market.look.stylesheet import stylesheet_url
from market.look.values import DEFAULT_TEXT, Look, LookError

__all__ = [
    "DEFAULT_TEXT",
    "Look",
    "LookError",
    "change_look",
    "get_look",
    "merge_looks",
    "reset_look",
    "resolve_colour",
    "stylesheet_url",
    "undo_look",
]
