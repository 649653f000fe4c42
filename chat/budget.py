"""Reading a budget and an order of results from a search message."""

import re
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from chat.actions import MAX_AMOUNT, Sort
from chat.amounts import RANGE_JOINT, Amount, find_amounts

AROUND = Decimal("1.15")
"""How far "around 100" stretches."""
SMALLEST_BARE_BUDGET = 13
"""Below this, "for 6" is how many people a table seats."""


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


_PAD = r"(?:[ :=]|\b(?:about|around|like|say|maybe|a|is|of|at|to|only|just|price|budget)\b)*$"
_BELOW = _pattern(
    r"(?:<=?|≤|\b(?:unde?r|udner|below|beneath|sub|(?:less|lower|cheaper|fewer)(?: th[ae]n)?))"
    + _PAD
)
_ABOVE = _pattern(
    r"(?:>=?|≥|\b(?:over|above|beyond|past|exceed(?:ing|s)?|upwards|north|"
    r"(?:more|higher|dearer|pricier|greater|more expensive) th[ae]n))" + _PAD
)
_CEILING = _pattern(
    r"\b(?:max(?:imum)?|up ?to|at most|within|budget(?:'s)?|limit|cap(?:ped)?|spend(?:ing)?|"
    r"afford|pay|tops|ceiling)" + _PAD
)
_FLOOR = _pattern(r"\b(?:min(?:imum)?|at ?least|starting(?: from)?|from)" + _PAD)
_NEAR = _pattern(r"(?:~|\b(?:around|about|roughly|approx(?:imately)?|near|close to)) ?(?:the )?$")
_LOOSE = _pattern(r"\b(?:for|with|have|got|only)" + _PAD)
_NEGATED = _pattern(
    r"(?:\b(?:no|not|nothing|never|none|without|cannot|cant|dont|wont|exclude|skip|hide|remove)|"
    r"n['\u2019]t)\b(?: (?:want|wanna|to|spend|spending|pay|paying|go|going|be|cost|costs|costing|"
    r"afford|do|any|anything|ones?|the|those|that|much|priced|show|me|it|looking|a penny))* ?$"
)
_CEILING_AFTER = _pattern(
    r" ?(?:(?:or|and|&) (?:less|under|below|cheaper|lower)|max(?:imum)?|tops|at (?:the )?most|"
    r"budget|limit|is (?:my|the) (?:max|limit|budget)|to spend)\b(?![ :]*[$€£]?[0-9])"
)
_FLOOR_AFTER = _pattern(
    r" ?(?:\+|(?:(?:or|and|&) (?:more|over|above|up|higher)|plus|min(?:imum)?|upwards?)\b"
    r"(?![ :]*(?:to )?[$€£]?[0-9]))"
)
_NEAR_AFTER = _pattern(r"[ -]?(?:ish|or so)\b")
_SORTS: tuple[tuple[Sort, re.Pattern[str]], ...] = (
    ("price_asc", _pattern(
        r"\b(?:cheap+e?st|least (?:expensive|costly|pricey)|lowest[ -](?:price|cost|first)|"
        r"most (?:affordable|cheap)|low(?:est)? to high|(?:sort(?:ed)?|order(?:ed)?)"
        r"(?: \w+)? by price(?!\W+(?:high|desc)))"
    )),
    ("price_desc", _pattern(
        r"\b(?:most (?:expensive|costly|pricey)|priciest|dearest|costliest|"
        r"highest[ -](?:price|first)|high(?:est)? to low|price\W+desc)"
    )),
    ("newest", _pattern(
        r"\b(?:newest|latest|most recent|recently (?:added|listed|posted)|just (?:in|listed)\b|"
        r"new (?:arrivals|listings)|what['\u2019]?s new)"
    )),
)  # fmt: skip


@dataclass(frozen=True)
class Budget:
    low: Decimal | None = None
    high: Decimal | None = None

    def allows(self, price: Decimal) -> bool:
        return (self.low is None or price >= self.low) and (self.high is None or price <= self.high)


def read_budget(text: str) -> Budget:
    amounts = find_amounts(text)
    for first, second in pairwise(amounts):
        if found := _range(text, first, second):
            return found
    low = high = fallback = None
    for amount in amounts:
        before, after = text[: amount.start], text[amount.end :]
        side = _side(before, after)
        if side == "high":
            high = amount.value
        elif side == "low":
            low = low if amount.could_be_year and "from" in before[-6:].lower() else amount.value
        elif _NEAR.search(before) or _NEAR_AFTER.match(after):
            fallback = min(Decimal(round(amount.value * AROUND)), MAX_AMOUNT)
        elif amount.certain or _is_bare_budget(amount, before, after):
            fallback = amount.value
    if high is None and (low is None or (fallback is not None and fallback > low)):
        high = fallback
    return Budget(low, high)


def without_budget(text: str, budget: Budget) -> str:
    """The text with its money taken out, so that a price is not searched for as a word."""
    for amount in reversed(find_amounts(text)):
        if amount.certain or amount.value in (budget.low, budget.high):
            text = text[: amount.start] + text[amount.end :]
    return " ".join(text.split())


def read_sort(text: str) -> Sort | None:
    return next((sort for sort, pattern in _SORTS if pattern.search(text)), None)


def _side(before: str, after: str) -> str | None:
    for pattern, side, flipped in ((_BELOW, "high", "low"), (_ABOVE, "low", "high")):
        if match := pattern.search(before):
            return flipped if _NEGATED.search(before[: match.start()]) else side
    if _CEILING_AFTER.match(after):
        return "high"
    if _FLOOR_AFTER.match(after) or _FLOOR.search(before):
        return "low"
    return "high" if _CEILING.search(before) and not _NEAR.search(before) else None


def _is_bare_budget(amount: Amount, before: str, after: str) -> bool:
    ends_clause = re.match(r" ?(?:$|[,.?!]|pounds|cash|what|and\b|please)", after, re.IGNORECASE)
    plausible = amount.value >= SMALLEST_BARE_BUDGET and not amount.could_be_year
    return bool(plausible and ends_clause and _LOOSE.search(before))


def _range(text: str, first: Amount, second: Amount) -> Budget | None:
    joint = text[first.end : second.start]
    between = re.search(r"\b(?:between|btwn?|b/w) ?$", text[: first.start], re.IGNORECASE)
    if not RANGE_JOINT.fullmatch(joint) or (joint.strip().lower() in ("and", "&") and not between):
        return None
    if first.could_be_year and second.could_be_year and first.value % 50 + second.value % 50:
        return None
    low = first.value
    if first.scale == 1 and low * second.scale < second.value:
        low *= second.scale  # "1 to 2k"
    return Budget(*sorted((low, second.value)))
