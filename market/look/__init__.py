"""A visitor's own look for the site."""

from market.look.colours import a_shade, resolve_colour
from market.look.describing import described_change
from market.look.services import (
    change_look,
    get_look,
    merge_looks,
    redo_look,
    reset_look,
    undo_look,
)
from market.look.stylesheet import stylesheet_url
from market.look.values import Look, LookError

__all__ = [
    "Look",
    "LookError",
    "a_shade",
    "change_look",
    "described_change",
    "get_look",
    "merge_looks",
    "redo_look",
    "reset_look",
    "resolve_colour",
    "stylesheet_url",
    "undo_look",
]
