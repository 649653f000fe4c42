"""Answering a question about a listing from its own fields and words, and from nothing else."""

import re
from collections.abc import Callable

from chat.language.pointers import read_pointer
from chat.language.words import keywords
from market.content.policies import policy_text
from market.models import Listing
from market.money import format_price
from market.search import similarities

CLOSE_ENOUGH = 0.33
_LONGEST_QUOTE = 300
_OPEN_ENDED = set(
    keywords(
        "about check come describe include description detail info information know open see view"
    )
)


def _condition(listing: Listing) -> str | None:
    grade = listing.get_condition_display().lower()
    return f"Its condition is listed as “{grade}”." if grade else None


def _pickup(listing: Listing) -> str:
    return f"Pickup: {listing.pickup_place}." if listing.pickup_place else policy_text("delivery")


def _shipping(listing: Listing) -> str:
    if listing.shipping_price is None:
        return f"The seller does not ship it. {_pickup(listing)}"
    cost = format_price(listing.shipping_price) if listing.shipping_price else "free"
    return f"The seller ships it for {cost}."


_FIELDS: tuple[tuple[str, Callable[[Listing], str | None]], ...] = (
    (
        r"(?:price|costs?|asking|how much(?: is| are| for| does it go|\W*$))"
        r"(?!.*(?:ship|deliver|postage))",
        lambda listing: f"The price is {format_price(listing.price)}.",
    ),
    ("condition|what (?:shape|state)", _condition),
    (
        r"still (?:available|for sale)|(?:it|this|that) available|(?:been|it|already) sold|"
        r"sold yet|in stock",
        lambda listing: "It is still for sale." if listing.is_for_sale else None,
    ),
    (r"where(?: is| are|\W?s)|located|location|pick(?: it)? ?up|collect", _pickup),
    (r"ship\w*|deliver\w*|postage|(?:post|mail|send) it", _shipping),
    (r"who(?:\W?s| is)? (?:selling|sells|the seller)", lambda it: f"The seller is {it.seller}."),
)


def answer(message: str, listing: Listing) -> tuple[str, bool]:
    """What the listing says to this message, and whether that settles it."""
    whole = f"The seller writes: {_quoted(listing.description)}" if listing.description else ""
    facts = (fact(listing) for cue, fact in _FIELDS if re.search(rf"\b(?:{cue})\b", message, re.I))
    if known := " ".join(filter(None, facts)):
        return f"{known} {whole}".strip(), True
    asked = set(keywords(read_pointer(message).name)) - set(keywords(listing.title)) - _OPEN_ENDED
    if not asked or re.search(r"\b(?:about|show me|details|info)\b", message, re.I):
        return whole or "The seller has not described it.", bool(whole)
    if passage := _passage(message, asked, listing.description):
        return f"The listing says: {_quoted(passage)}", asked <= set(keywords(passage))
    return f"I can't tell that from the listing. {whole}".strip(), False


def _passage(message: str, asked: set[str], description: str) -> str:
    """Whole sentences are quoted, since a clause alone can lose its "not"."""
    sentences = [s for s in re.split(r"(?<=[.!?])\s+|\n+", description) if s.strip()][:40]
    if sharing := [s for s in sentences if asked & set(keywords(s))]:
        return max(sharing, key=lambda sentence: len(asked & set(keywords(sentence))))
    closeness = similarities(message, sentences) if sentences else None
    if closeness and max(closeness) >= CLOSE_ENOUGH:
        return sentences[closeness.index(max(closeness))]
    return ""


def _quoted(text: str) -> str:
    text = " ".join(text.split())
    return f"“{text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE].rstrip() + '…'}”"
