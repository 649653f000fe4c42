"""The price on an item. Lists are full of sizes and model numbers, so a number needs a reason."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from django.conf import settings

from chat.language.quantities import foreign_text
from market.core.amounts import Amount, find_amounts
from market.core.money import MAX_PRICE, format_price

EACH = "The price is for each."
_TERMS = r"(?:o\.?b\.?o|o\.?n\.?o|ovno|or (?:best|nearest) offer|each|ea|apiece|firm|neg\w*)\b\.?"
_CUE = re.compile(
    r"(?:\b(?:asking(?: price)?(?: is)?|price(?: is|d at)?|for|now|want)[ :=]*|@ ?)$", re.IGNORECASE
)
_SET_OFF = re.compile(r"(?:^|[:=|\t…–—]|\.\.|\s-|-\s)\s*$")
_COUNTED = re.compile(
    r"(?:\b(?:quantity|qty|count|age|size|model|mileage|miles|hours|pages|seats|speeds|gears|"
    r"weight|width|height|depth|length|waist|serial|zip)\s*[:=-]?\s*|[0-9]-)$",
    re.IGNORECASE,
)
_ENDS = re.compile(r"\s*(?:$|[,;.!)|(]|\s[-–—]\s)")
_HAS_TERMS = re.compile(rf"\s*{_TERMS}", re.IGNORECASE)
_EACH = re.compile(r"[ (/]*(?:each|ea|apiece|a piece)\b", re.IGNORECASE)
_RATE = re.compile(r"(?: per |/)(?!each|ea\b|obo|ono)[a-z]+\b", re.IGNORECASE)
_EXTRA = r"(?:shipping|postage|delivery|p&p|deposit)"
_OTHER_BEFORE = re.compile(
    rf"(?:\b{_EXTRA}|\b(?:ship|deliver|post)(?: it)?|\b(?:msrp|retail(?:s|ed)?|list price|"
    r"(?:bought|purchased)(?: \w+){0,3}|valued?|sells|goes)|(?:^|[(,.] ?)new)"
    r"(?: is| for| at| price| over)*[ :]*$|\+ ?$",
    re.IGNORECASE,
)
_OTHER_AFTER = re.compile(
    rf"\+? (?:(?:for |in )?{_EXTRA}(?! (?:is|incl|avail|extra|poss))|to (?:ship|post)|when new|"
    r"retail|value|worth|gift ?card|voucher|coin|bill|note)s?\b",
    re.IGNORECASE,
)
_PAD = r"(?:[ :=,]|\b(?:about|around|like|say|maybe|a|is|of|only|just|you|them|him|her|it|me)\b)*$"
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
_RANGE = re.compile(r"(?:[-–]| to )[$€£]?[0-9]+(?:\.[0-9]+)?(?![0-9]*[a-z\"])")
_ARROW = r"(?:[→⇒➡➔➜]\ufe0f?|[-=–—]*>)"
_MARKDOWN = re.compile(
    rf"(?:[\s~*,.!:(–—-]|{_ARROW}|\b(?:now|reduced|lowered|dropped|down|to|only|just|obo)\b)+",
    re.IGNORECASE,
)
_WAS = re.compile(r"(?i)(?:\b(?:was|(?:reduced |down )?from):? |~+)$")
_FREE = re.compile(
    r"(?:\bfor |(?<!hands)(?<!smoke)(?<!pet)(?<!feel)(?<!bpa)(?<!rust)(?<!\w-) |^|[(:\t])"
    r"(?P<word>free)(?:\s*(?:$|[,;.!:)(–—|])|\s+-| to (?:an? |any|good|collect|whoever|take)|"
    r" if you)"
    r"|^(?P<first>free)\b(?![ -]?(?:weights?|standing|people|range|wheel|style|local|spirit|"
    rf"{_EXTRA}))|\b(?P<gift>giving (?:it |them )?away)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Tag:
    """A price, and where in its line it stands."""

    value: Decimal | None
    start: int
    end: int
    doubt: str = ""
    terms: str = ""
    """The " obo" that it ends with."""
    signed: bool = False


def tags_in(line: str, *, bare: bool = False) -> list[Tag]:
    """With `bare`, the list is known to end its lines with prices that have no sign."""
    bare = bare and line.rstrip(" .")[-1:].isdigit()
    amounts = _marked_down(line, find_amounts(line))
    tags = [_tag(line, a) for a in amounts if a.certain and _is_asked(a)]
    tags = tags or [_tag(line, a) for a in amounts if _stands_as_price(a, bare) and _is_asked(a)]
    if not tags and (free := _FREE.search(line)) and not re.search(_EXTRA, line, re.IGNORECASE):
        return [Tag(Decimal(0), *free.span(free.lastgroup or 0))]
    return tags


def price_of(text: str, *, bare: bool = False) -> Tag | None:
    """The first one asked: in "$5 each or 3 for $12" the rest is an offer."""
    tags = [tag for line in text.split("\n") for tag in tags_in(line, bare=bare)]
    return next((tag for tag in tags if tag.value != 0), tags[0] if tags else None)


def without_prices(line: str, *, bare: bool = False, mark: str = " ") -> str:
    for tag in reversed(tags_in(line, bare=bare)):
        line = line[: tag.start] + mark + line[tag.end :]
    return line


def repriced(text: str, old: Decimal | None, new: Decimal) -> str:
    """Wherever the text asks the old price, it asks the new one."""
    if old is None and (stated := price_of(text)):
        old = stated.value
    lines = text.split("\n")
    for at, line in enumerate(lines):
        for tag in reversed(tags_in(line, bare=True)):
            if tag.value == old != new:
                lines[at] = line[: tag.start] + format_price(new) + tag.terms + lines[at][tag.end :]
    return "\n".join(lines)


def ends_in_bare_number(line: str) -> bool:
    return not tags_in(line) and bool(tags_in(line, bare=True))


def _marked_down(line: str, amounts: list[Amount]) -> list[Amount]:
    """Makes one amount of "$450 → $350" and of "was $450, now $350"."""
    kept: list[Amount] = []
    for new in amounts:
        if kept and _MARKDOWN.fullmatch(gap := line[kept[-1].end : new.start]):
            old, was = kept[-1], _WAS.search(kept[-1].before)
            # In "$100, $20 for the stool" the second is another thing's.
            is_alone = new.certain and re.match(r"(?i)\W*$| ?(?:[,.!)]|obo|ono|firm)", new.after)
            is_lower = old.certain and new.value < old.value and (is_alone or "now" in gap.lower())
            if (is_lower or re.search(_ARROW, gap)) and _is_asked(new) and (was or _is_asked(old)):
                start = old.start - len(was[0] if was else "")
                kept[-1] = replace(new, start=start, before=line[:start][-60:], certain=True)
                continue
        kept.append(new)
    return kept


def _stands_as_price(amount: Amount, bare: bool) -> bool:
    if amount.could_be_year and not re.search(r"(?i)(?:asking|price)\W*$", amount.before):
        return False
    if _COUNTED.search(amount.before):
        return False
    if _HAS_TERMS.match(amount.after):
        return True
    if bare and not amount.after.strip(" ."):
        return True
    placed = _CUE.search(amount.before) or _SET_OFF.search(amount.before)
    is_seats = amount.value <= 12 and amount.before.lower().endswith("for ")
    return bool(placed and _ENDS.match(amount.after)) and not is_seats


def _is_asked(amount: Amount) -> bool:
    """Not what it once cost, what sending it would, or a sum that is turned down."""
    if _OTHER_BEFORE.search(amount.before) or _OTHER_AFTER.match(amount.after):
        return False
    before, after = (re.sub(r"[0-9$€£¥₹]", "", text) for text in (amount.before, amount.after))
    return amount.value <= MAX_PRICE and not (_HISTORY.search(before) or _REFUSED.match(after))


def _tag(line: str, amount: Amount) -> Tag:
    start, end = amount.start, amount.end
    if spread := _RANGE.match(amount.after):
        end += spread.end()
        return Tag(None, start, end, f"“{line[start:end]}” is a range, so name one price.")
    if rate := _RATE.match(amount.after):
        end += rate.end()
        return Tag(None, start, end, f"“{line[start:end]}” is a rate, so name the whole price.")
    if typed := foreign_text(amount, line, currency := settings.PARLEY_CURRENCY):
        return Tag(None, start, end, f"“{typed}” is not in {currency}, so name the price.")
    terms = found[0] if (found := _HAS_TERMS.match(amount.after)) else ""
    doubt = EACH if _EACH.match(amount.after) else ""
    return Tag(amount.value, start, end + len(terms), doubt, terms, amount.certain)
