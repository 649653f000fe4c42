"""Reading a budget and an order of results from a search message."""

import re
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from typing import Literal

from market.core.amounts import MAX_AMOUNT, RANGE_JOINT, Amount, find_amounts

Sort = Literal["price_asc", "price_desc", "newest"]

AROUND = Decimal("1.15")
"""How far "around 100" stretches."""
SMALLEST_BARE_FLOOR = 20
"""Below this, "10 and up" is an age or a model."""


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


_PAD = r"(?:[ :=.-]|\b(?:about|around|like|say|maybe|a|is|of|at|to|only|just|price|budget)\b)*$"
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
    r"afford|stretch|pay|tops|ceiling)" + _PAD
)
_FLOOR = _pattern(r"\b(?:min(?:imum)?|at ?least|starting(?: from)?|from)" + _PAD)
_NEAR = _pattern(r"(?:~|\b(?:around|about|roughly|approx(?:imately)?|near|close to)) ?(?:the )?$")
_LOOSE = _pattern(r"\b(?:for|with|have|got|only|costing)" + _PAD)
_NOT = (
    r"(?:\b(?:no|not|nothing|never|none|without|cannot|(?:ca|do|wo|does|should|have)nt|exclude|"
    r"skip|hide|remove)|n['\u2019]t)\b"
)
# A shopper seldom asks for a floor, so any "not" in the clause turns "over" into a ceiling.
_NOT_IN_CLAUSE = _pattern(_NOT + r"(?:(?! but\b)[^,;.])*$")
_NOT_JUST_BEFORE = _pattern(_NOT + r"(?: (?:want|show|me|anything|ones?|the|those|go))* ?$")
_CEILING_AFTER = _pattern(
    r"(?: pounds)? ?(?:(?:or|and|&) (?:less|under|below|cheaper|lower)|max(?:imum)?|tops|"
    r"at (?:the )?most|budget|limit)\b"
)
_TO_SPEND_AFTER = _pattern(r"(?: pounds)? (?:is (?:my|the) (?:max|limit|budget)|to spend)\b")
_FREE = _pattern(
    r"\bfree (?:stuff|things|items)\b|\bfreebies\b|"
    r"\b(?:anything|something|what['\u2019]?s)(?: going)?(?: for)? free\W*$"
)
_CEILING_LAST = _pattern(r" ?max(?:imum)?\W*$")
_TOO_MUCH_AFTER = _pattern(r" (?:is|would be) (?:way )?(?:too|out of)\b")
_RANGE_BEFORE = _pattern(r"\b(?:between|btwn?|b/w|from|budget|range|price[ds]?|spend)" + _PAD)
_CLAUSE_END = _pattern(r" ?(?:$|[,.?!]|(?:pounds?|cash|what|and|please|range|for an?|would)\b)")
_FLOOR_AFTER = _pattern(
    r" ?(?:\+|(?:(?:or|and|&) (?:more|over|above|up|higher)|plus(?! \w)|min(?:imum)?|upwards?)\b"
    r"(?! to\b))"
)
_NEAR_AFTER = _pattern(r"[ -]?(?:ish|or so)\b")
_BOX_CUE = _pattern(
    r"(?:[<>]=?|\b(?:under|below|over|above|than|up to|between|budget|around|at (?:most|least))) ?$"
)
_BOX_LEAD = _pattern(
    r"(?:[ ,<>=≤≥~\u2013-]|\b(?:under|below|over|above|(?:less|more|cheaper) than|up ?to|"
    r"to|and|for|between|from|max|min|budget|of|around|about|at|most|least|not?|nothing|sub)\b)*$"
)
_BOX_TAIL = _pattern(
    r"^(?:\+| ?(?:(?:or|and) (?:less|under|below|more|over|up|so)|max|tops|ish)\b)"
)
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
        if found := _range(text[first.end : second.start], first, second):
            return found
    low = high = None
    fallback = Decimal(0) if _FREE.search(text) else None
    for amount in amounts:
        side = _side(amount)
        if side == "high":
            high = amount.value
        elif side == "low":
            low = amount.value
        elif not amount.looks_like_money:
            continue
        elif _NEAR.search(amount.before) or _NEAR_AFTER.match(amount.after):
            fallback = min(Decimal(round(amount.value * AROUND)), MAX_AMOUNT)
        elif (
            amount.certain
            or amount.is_total
            or (_LOOSE.search(amount.before) and _CLAUSE_END.match(amount.after))
        ):
            fallback = amount.value
    if high is None and (low is None or (fallback is not None and fallback > low)):
        high = fallback
    return Budget(low, high)


def without_budget(text: str, budget: Budget) -> str:
    """The text with its money taken out, so that a price is not searched for as a word."""
    for amount in reversed(find_amounts(text)):
        if amount.certain or amount.value in (budget.low, budget.high):
            text = text[: amount.start] + text[amount.end :]
    if budget.high == 0:
        text = re.sub(r"(?i)\bfree(?:bies)?\b", "", text)
    return " ".join(text.split())


def take_budget(text: str) -> tuple[Budget, str]:
    """The budget in a search box, and the text without it or the words that lead up to it.

    A box holds mostly names, so a number without a currency needs a word such as "under", and
    "Air Max 90" and "iPhone for 2 people" stay whole.
    """
    amounts = find_amounts(text)
    if not any(amount.certain or _BOX_CUE.search(amount.before) for amount in amounts):
        return Budget(), text
    budget = read_budget(text)
    for amount in reversed(amounts):
        if amount.certain or amount.value in (budget.low, budget.high):
            before = _BOX_LEAD.sub("", text[: amount.start])
            text = f"{before} {_BOX_TAIL.sub('', text[amount.end :])}"
    return budget, " ".join(text.split()).strip(" ,")


def read_sort(text: str) -> Sort | None:
    return next((sort for sort, pattern in _SORTS if pattern.search(text)), None)


def _side(amount: Amount) -> str | None:
    before, after = amount.before, amount.after
    if match := _BELOW.search(before):
        return "low" if _NOT_JUST_BEFORE.search(before[: match.start()]) else "high"
    if match := _ABOVE.search(before):
        refused = _NOT_IN_CLAUSE.search(before[: match.start()]) or _TOO_MUCH_AFTER.match(after)
        return "high" if refused else "low"
    if _CEILING.search(before) and not _NEAR.search(before):
        return "high"
    if _TO_SPEND_AFTER.match(after):
        return "high"
    if not amount.looks_like_money:
        return None
    if _FLOOR.search(before) and not _CEILING_LAST.match(after):
        return "low"
    if _FLOOR_AFTER.match(after) and (amount.certain or amount.value >= SMALLEST_BARE_FLOOR):
        return "low"
    return "high" if _CEILING_AFTER.match(after) else None


def _range(joint: str, first: Amount, second: Amount) -> Budget | None:
    announced = _RANGE_BEFORE.search(first.before)
    if not RANGE_JOINT.fullmatch(joint) or (
        joint.strip().lower() in ("and", "&") and not announced
    ):
        return None
    low = first.value
    if not (first.certain or second.certain):
        years = first.could_be_year and second.could_be_year and low % 50 + second.value % 50
        bare = second.looks_like_money and not low % 5 and _CLAUSE_END.match(second.after)
        if years or not (announced or bare):
            return None
    return Budget(*sorted((low, second.value)))
