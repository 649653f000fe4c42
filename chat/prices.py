"""Reading the one price that a visitor asks for their thing, or offers for someone else's."""

import re
from decimal import Decimal

from chat.amounts import Amount, find_amounts

_PAD = r"(?:[ :=,]|\b(?:about|around|like|say|maybe|a|is|of|only|just|you|them|him|her|it|me)\b)*$"
_PROPOSED = re.compile(
    r"(?:@|\b(?:for|at|to|ask(?:ing)?|want(?:ing)?|price[ds]?|offer(?:ing)?|bid|take|accept|do|"
    r"give|pay|get|thinking|consider|about|with))" + _PAD,
    re.IGNORECASE,
)
_HISTORY = re.compile(
    r"\b(?:paid|costs?|retails?|rrp|was|were|originally|bought(?: \w+){0,3}|worth|instead of|"
    r"than|not|listed|new|down from)(?: for| at)?" + _PAD,
    re.IGNORECASE,
)
_REFUSED = re.compile(
    r" ?(?:new\b|(?:is|seems|'s) (?:way |a bit |a little )?(?:too|steep|a lot|much|high)|off\b|"
    r"less\b)",
    re.IGNORECASE,
)
_CLOSES = re.compile(r" ?(?:$|[,.?!]|obo|ono|each|firm|cash|pounds|or\b)", re.IGNORECASE)
_FREE = re.compile(r"\bfor free\b|\bfree to\b", re.IGNORECASE)


def asking_price(text: str, thing: str = "") -> Decimal | None:
    """None unless a price was said: a form must not be filled in with a guess."""
    price = _likeliest(text, thing, at_least=2)
    return Decimal(0) if price is None and _FREE.search(text) else price


def offered_amount(text: str, thing: str = "") -> Decimal | None:
    """An offer is about a number, so a bare one will do."""
    return _likeliest(text, thing, at_least=0)


def _likeliest(text: str, thing: str, at_least: int) -> Decimal | None:
    start = text.find(thing) if thing else -1
    # A model sometimes takes the amount into the name: "40 on the drill".
    lead = re.match(r"\S+ (?:on|for) the ", thing)
    name = range(start + (lead.end() if lead else 0), start + len(thing)) if start >= 0 else ()
    scored = [
        (_score(text, amount), amount.start, amount.value)
        for amount in find_amounts(text)
        if amount.certain or amount.start not in name
    ]
    score, _, value = max(scored, default=(-1, 0, None))
    return value if score >= at_least else None


def _score(text: str, amount: Amount) -> int:
    before, after = text[: amount.start], text[amount.end :]
    if _HISTORY.search(before) or _REFUSED.match(after):
        return -1
    proposed = bool(_PROPOSED.search(before))
    if amount.could_be_year and not proposed and amount.value % 50:
        return -1
    closes = bool(_CLOSES.match(after))
    stands_apart = amount.value >= 20 or bool(re.search(r"[,:;.\-] ?$", before))
    return 3 * amount.certain + proposed + closes + (stands_apart and (closes or proposed))
