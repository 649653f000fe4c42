"""Reading the price that an advert asks, among its other numbers."""

import re
from decimal import Decimal

from market.core.amounts import Amount, find_amounts

_PAD = r"(?:[ :=,]|\b(?:about|around|like|say|maybe|a|is|of|only|just|you|them|him|her|it|me)\b)*$"
_PROPOSED = re.compile(
    r"(?:@|\b(?:for|at|to|ask(?:ing)?|want(?:ing)?|price[ds]?|offer(?:ing)?|bid|take|accept|do|"
    r"give|pay|get|thinking|consider|about|with|than|cost))" + _PAD,
    re.IGNORECASE,
)
_HISTORY = re.compile(
    r"(?:\b(?:paid|spent|(?<!should )costs?|retails?|rrp|was|were|originally|worth|instead of|"
    r"(?:bought|got)(?: (?!for\b)\w+){0,3} for|rather than|down from|"
    r"(?<!why )not(?: paying)?|(?:ca|wo)n['\u2019]?t (?:do|pay))(?: for| at)?"
    + _PAD
    + r"|\b(?:by|call|text|(?:come|pick ?up|collect|meet|call me)(?: it)? at) $)",
    re.IGNORECASE,
)
_REFUSED = re.compile(
    r" ?(?:new\b(?! \w)|(?:is|seems|'s) (?:way |a bit |a little )?(?:too|steep|a lot|much|high)|"
    r"(?:off|less|below|under|more(?! or less))\b)",
    re.IGNORECASE,
)
_CLOSES = re.compile(r" ?(?:$|[,.?!]|obo|ono|each|firm|cash|pounds|or\b)", re.IGNORECASE)
_FREE = re.compile(r"\bfor free\b(?!\?)|\bfree to (?:a good|collect|whoever)", re.IGNORECASE)


def asking_price(text: str, thing: str = "") -> Decimal | None:
    """None unless a price was said: a form must not be filled in with a guess."""
    price = _likeliest(_outside(thing, text), at_least=2)
    return Decimal(0) if price is None and _FREE.search(text) else price


def _outside(thing: str, text: str) -> list[Amount]:
    """The amounts that are not part of the thing's name."""
    start = text.find(thing) if thing else -1
    # A model sometimes takes the amount into the name: "40 on the drill".
    lead = re.match(r"\S+ (?:on|for) the ", thing)
    name = range(start + (lead.end() if lead else 0), start + len(thing)) if start >= 0 else ()
    return [amount for amount in find_amounts(text) if amount.certain or amount.start not in name]


def _likeliest(amounts: list[Amount], at_least: int) -> Decimal | None:
    best = max(amounts, key=_score, default=None)
    return best.value if best and _score(best) >= at_least else None


def _score(amount: Amount) -> int:
    if _HISTORY.search(amount.before) or _REFUSED.match(amount.after):
        return -1
    proposed = amount.is_total or bool(_PROPOSED.search(amount.before))
    closes = bool(_CLOSES.match(amount.after))
    if amount.could_be_year and not proposed and not amount.looks_like_money:
        return -1
    plain = 2 * (amount.looks_like_money or closes) if proposed else amount.looks_like_money
    return 3 * amount.certain + proposed + plain + closes
