"""The words that shops and people use for a condition, a status and an empty shelf."""

from functools import lru_cache

from market.importing.columns import plain
from market.importing.table import Row
from market.models import Listing

Condition, Status = Listing.Condition, Listing.Status


def _meanings(words: dict[str, str]) -> dict[str, str]:
    return {word: meaning for meaning, each in words.items() for word in each.split(", ")}


# The numbers are eBay's.
CONDITIONS = _meanings(
    {
        Condition.NEW: "new, brand new, new with tags, new in box, nwt, nib, bnib, bnwt, sealed, "
        "unused, neu, neuf, 1000",
        Condition.LIKE_NEW: "like new, as new, almost new, nearly new, mint, near mint, excellent, "
        "open box, open box new, new other, new without tags, wie neu, 1500, 2750",
        Condition.GOOD: "good, very good, great, used, gently used, lightly used, pre owned, "
        "second hand, refurbished, gut, sehr gut, gebraucht, 2000, 2500, 3000, 4000, 5000",
        Condition.FAIR: "fair, ok, okay, acceptable, worn, well used, poor, 6000",
        Condition.FOR_PARTS: "for parts, parts, parts only, broken, not working, "
        "for parts or not working, spares or repair, defekt, 7000",
    }
)
STATUSES = _meanings(
    {
        Status.ACTIVE: "active, published, publish, for sale, available, listed, live, visible, "
        "public, in stock, unsold, not sold, true, yes, y, x, 1, add, revise, wahr, vrai, ja",
        Status.DRAFT: "draft, unpublished, unlisted, archived, hidden, private, inactive, pending, "
        "staging, out of stock, false, no, n, 0, 2, verifyadd, falsch, faux, nein",
        Status.SOLD: "sold, sold out, gone, verkauft",
        # Only an order reserves a listing.
        Status.WITHDRAWN: "withdrawn, reserved, on hold, removed, ended, end",
    }
)
NO = ("", "no", "n", "false", "0")
NONE_LEFT = ("0", "0 0", "0 00", "no", "false", "out of stock", "outofstock", "sold out")

_plain = lru_cache(maxsize=1000)(plain)


def condition_of(cell: str) -> str | None:
    words = _plain(cell[:60]).removesuffix(" condition")
    number = words.partition(" ")[0] if words[:4].isdigit() else ""
    known = (words, words.removeprefix("used ").removeprefix("pre owned "), number)
    return next((CONDITIONS[each] for each in known if each in CONDITIONS), None)


def status_of(cell: str) -> str | None:
    # WooCommerce's draft would be left as a 1.
    return Status.DRAFT if cell.startswith("-1") else STATUSES.get(_plain(cell[:60]))


def is_ticked(cell: str) -> bool:
    return _plain(cell[:60]) not in NO or cell in ("✓", "✔", "☑", "✅")


def is_sold_out(row: Row, *, needs_tracker: bool) -> bool:
    """Shopify writes 0 also for what it does not count, and for what it sells regardless."""
    if needs_tracker and (not row["tracker"] or _plain(row["oversell"]) in ("continue", "true")):
        return False
    return any(_plain(cell[:60]) in NONE_LEFT for cell in row["stock"].split("\n"))
