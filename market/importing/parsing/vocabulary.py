"""The words that shops and people use for a condition, a status, a no and an empty cell."""

import re
from functools import lru_cache

from market.importing.parsing.columns import plain
from market.listings.models import Listing

Condition, Status = Listing.Condition, Listing.Status


def _meanings(words: dict[str, str]) -> dict[str, str]:
    return {word: meaning for meaning, each in words.items() for word in each.split(", ")}


# The numbers are eBay's.
CONDITIONS = _meanings(
    {
        Condition.NEW: "new, brand new, new with tags, new in box, nwt, nib, bnib, bnwt, sealed, "
        "unused, neu, neuf, 1000",
        Condition.LIKE_NEW: "like new, as new, almost new, nearly new, mint, near mint, excellent, "
        "open box, open box new, new other, new other see details, new without tags, "
        "new without box, wie neu, 1500, 2750, 2990",
        Condition.GOOD: "good, very good, great, used, gently used, lightly used, pre owned, "
        "second hand, refurbished, gut, sehr gut, gebraucht, seller refurbished, "
        "certified refurbished, new with defects, 1750, 2000, 2010, 2020, 2030, 2500, 3000, "
        "4000, 5000",
        Condition.FAIR: "fair, ok, okay, acceptable, worn, well used, poor, 3010, 6000",
        Condition.FOR_PARTS: "for parts, parts, parts only, broken, not working, "
        "for parts or not working, spares or repair, defekt, 7000",
    }
)
STATUSES = _meanings(
    {
        Status.ACTIVE: "active, published, publish, for sale, available, listed, live, visible, "
        "public, in stock, unsold, not sold, add, revise",
        Status.DRAFT: "draft, unpublished, unlisted, archived, hidden, private, inactive, pending, "
        "staging, out of stock, 2, verifyadd",
        Status.HELD: "held for review",
        Status.SOLD: "sold, sold out, gone, verkauft",
        # Only an order reserves a listing.
        Status.WITHDRAWN: "withdrawn, reserved, on hold, removed, expired, ended, end",
    }
)
NO = ("no", "n", "false", "0", "0 0", "0 00", "nein", "falsch", "non", "faux")
NONE_LEFT = (
    *NO,
    "none",
    "out of stock",
    "outofstock",
    "sold out",
    "sold",
    "discontinued",
    "mark as sold",
    "unavailable",
    "not available",
    "reserved",
)
ORDERABLE = (
    "in stock",
    "instock",
    "available",
    "available for order",
    "limited availability",
    "preorder",
    "pre order",
    "backorder",
)
YES = ("yes", "y", "true", "x", "1", "1 0", "ja", "wahr", "oui", "vrai")
NOT_SOLD = (*NO, "not yet", "not sold", "unsold", "available", "for sale")

_TICK = re.compile("[✓✔☑✅]\N{VARIATION SELECTOR-16}?")
_PLACEHOLDER = re.compile(r"[\W_]*|#?n/?a|nan|none|null", re.I)


def is_placeholder(cell: str) -> bool:
    """Empty, or what people and programs write for that: `-`, `n/a`, `null`."""
    return bool(_PLACEHOLDER.fullmatch(cell))


def is_no(cell: str) -> bool:
    return _words(cell) in NO


def is_yes(cell: str) -> bool:
    return _words(cell) in YES


def is_not_sold(cell: str) -> bool:
    return _words(cell) in NOT_SOLD or (is_placeholder(cell) and not is_yes(cell))


def is_none_left(cell: str) -> bool:
    """A shop that has oversold counts below zero."""
    return _words(cell) in NONE_LEFT or bool(re.match("-[0-9]", cell))


def can_be_ordered(cell: str) -> bool:
    return _words(cell) in ORDERABLE or is_yes(cell) or (cell.isdigit() and not is_none_left(cell))


def condition_of(cell: str) -> str | None:
    words = _words(cell).removesuffix(" condition")
    number = words.partition(" ")[0] if words[:4].isdigit() else ""
    known = (words, words.removeprefix("used ").removeprefix("pre owned "), number)
    return next((CONDITIONS[each] for each in known if each in CONDITIONS), None)


def status_of(cell: str) -> str | None:
    # WooCommerce's draft would be left as a 1.
    if cell.startswith("-1") or is_no(cell):
        return Status.DRAFT
    return Status.ACTIVE if is_yes(cell) else STATUSES.get(_words(cell))


def _words(cell: str) -> str:
    return _short_words(cell[:60])


@lru_cache(maxsize=1000)
def _short_words(cell: str) -> str:
    return "yes" if _TICK.fullmatch(cell) else plain(cell)
