"""A listing's text as a case keeps it, and what has been edited since."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from market.core.money import format_price
from market.listings.models import Listing

MOST_COMPARED = 250_000
"""Pairs of words. A comparison can take time by the square of the text's length."""


class Piece(NamedTuple):
    kept: str = ""
    deleted: str = ""
    added: str = ""


def text_of(listing: Listing) -> str:
    facts = (format_price(listing.price), listing.pickup_place, *listing.attributes.values())
    return f"{listing.title}\n{' · '.join(filter(None, facts))}\n{listing.description}".strip()


def edits(before: str, after: str) -> list[Piece]:
    """Word by word, or line by line where that would take long."""
    old, new = (re.findall(r"\S+|\s+", text) for text in (before, after))
    if len(old) * len(new) > MOST_COMPARED:
        old, new = (re.findall(r"[^\n]+\n*", text) for text in (before, after))
    return [
        Piece(kept="".join(old[a:b]))
        if kind == "equal"
        else Piece(deleted="".join(old[a:b]), added="".join(new[c:d]))
        for kind, a, b, c, d in SequenceMatcher(str.isspace, old, new).get_opcodes()
    ]
