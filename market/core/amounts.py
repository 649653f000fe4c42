"""Finding the numbers in a message that could be money.

A size, an age, a count or a model number is left out here. Whether a remaining number is a budget
or a price is for the caller to say.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache
from itertools import islice, pairwise

from market.core.currency import CURRENCY

MAX_AMOUNT = Decimal("99999999.99")

_ONES = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SMALL = {word: n for n, word in enumerate(_ONES.split(), 1)}
_SMALL |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)} | {"fourty": 40}
_SCALES = {"hundred": 100, "thousand": 1000, "grand": 1000, "k": 1000, "lakh": 100_000}
_NOTES = {"fiver": 5, "tenner": 10, "hundo": 100}
_LEADS = {"a": Decimal(1), "couple": Decimal(2), "half": Decimal("0.5")}

_WORD = rf"(?:{'|'.join([*_SMALL, 'hundred', 'thousand', 'grand'])})\b"
_LEAD = r"(?:half a|(?:a )?couple(?: of)?|a) (?=hundred|thousand|grand\b|buck\b|dollar\b|quid\b)"
_SIGN = r"(?:[$€£¥₹]|\b(?:usd|eur|gbp|inr|cad|aud|rs\.?)(?![a-z]))"
_NAME = r"(?:dollars?|dolars?|dlrs|bucks?|quid|euros?|rupees?|usd|eur|gbp|inr|cad|aud|rs)\b"
_DIGITS = r"""(?:
    [0-9]{1,3}(?:,[0-9]{2})*(?:,[0-9]{3})+(?:\.PARTS)?
  | [0-9]{1,3}(?:[.'’\u00a0\u202f][0-9]{3})+(?:,[0-9]{1,2})?
  | (?:(?<=[$€£])|(?<=(?:under|below|above|about)[ ])|(?<=(?:for|max)[ ])|(?<=to[ ])
      |(?<=(?:than|over)[ ]))[0-9]{1,2}[ ][0-9]{3}
  | [0-9]+(?:\.PARTS|,[0-9]{1,2})?
  | \.[0-9]{2}
)(?![0-9]|[.,][0-9])"""
_UNITS = """
inch(?:es)? cm mm m km meters? metres? ft foot feet miles? mi kgs? kilos? g grams? lbs? oz fl
ounces? ml l lit(?:er|re)s? gal(?:lons?)? quarts? qt cups? gb tb mb gigs? hz ghz mp mah v volts?
w(?!/) watts? amps? cc hp btu rpm mph years? yrs? yo y/o months? weeks? days? hours? hrs? minutes?
mins am pm seats? seaters? persons? people players? adults pieces? pcs? packs? pk count ct keys?
strings? speeds? gears? doors? drawers? tiers? shel(?:f|ves) burners? wheels? pairs? items?
results? stars? percent degrees? calories owners? waist wide long tall high deep
"""
_UNIT_AFTER = re.compile(
    rf"""\+?(?:[ -]?(?:{"|".join(_UNITS.split())})\b|[ ]?(?:%|″|x[ ]?[0-9])|["”'][ ]\w|:[0-9]
    |[ ]in\b(?:\W*$|[ ](?:wide|long|tall|high|deep|screen)\b)
    |[ ]of[ ]them\b|-[a-z]{{3}}(?<!ish))""",
    re.VERBOSE | re.IGNORECASE,
)
_LABEL_BEFORE = re.compile(
    r"(?:\b(?:sizes?|sz|uk|eu|turning|model|version|gen|mark|mk|series|number|no\.|item|option|"
    r"air max|(?:set|pack|box|family) of)|#|[0-9] ?x) ?(?:is )?$"
    r"|\b(?:ages?|aged) (?:is |of |under |over |between |from |up to )?$",
    re.IGNORECASE,
)
_CHILD_BEFORE = re.compile(
    r"\bfor (?:an? |my )?(?:kids?|child(?:ren)?|bab(?:y|ies)|toddlers?|boys?|girls?|son|daughter) "
    r"(?:under|over|below) $",
    re.IGNORECASE,
)
_CONTEXT = 60
_MOST_NUMBERS = 24
_OLDEST_CHILD = 13
_GLUED = re.compile(r"(?!obo\b|ono\b|ish\b|max\b|each\b)[^\W\d_]", re.IGNORECASE)
_FOR_ALL = re.compile(r" for (?:both|all(?! ages)|the (?:pair|set|lot))\b", re.IGNORECASE)
_CORRECTION = re.compile(
    r"(?:\W+no)?(?:\W+(?:sorry|oops|wait|actually|i meant?|make (?:it|that)))+(?:\W+no)?\W+",
    re.IGNORECASE,
)
RANGE_JOINT = re.compile(r" ?(?:-|\u2013|—|~|to|and|&) ?", re.IGNORECASE)


@dataclass(frozen=True)
class Amount:
    value: Decimal
    start: int
    end: int
    before: str
    after: str
    certain: bool
    """It carries a currency, so it is money whatever stands around it."""
    scale: int
    """What its last word multiplies by: 1000 for "2k"."""
    figure: str
    """As it was typed, less its currency."""

    @property
    def could_be_year(self) -> bool:
        return not self.certain and self.end - self.start == 4 and 1900 <= self.value <= 2035

    @property
    def is_total(self) -> bool:
        """As in "45 for the pair"."""
        return bool(_FOR_ALL.match(self.after))

    @property
    def looks_like_money(self) -> bool:
        """People name round sums, 99s and cents; 14, 3060 and 4k are usually part of a name."""
        is_round = self.value >= 10 and not self.value % (5 if self.value < 1000 else 50)
        is_resolution = self.end - self.start == 2 and self.value in (4000, 8000)
        is_just_under = self.value % 100 == 99 and not self.could_be_year
        has_cents = bool(self.value % 1) and self.value.as_tuple().exponent == -CURRENCY.decimals
        is_usual = (is_round and not is_resolution) or is_just_under or has_cents
        return self.certain or self.is_total or is_usual


def find_amounts(text: str) -> list[Amount]:
    amounts = find_numbers(text)
    measured = {a for a in amounts if not a.certain and _is_measure(a)}
    for low, high in pairwise(amounts):
        # "4 to 6 years" and "ages 4 to 6": a unit at one end of a range holds for the other.
        joined = RANGE_JOINT.fullmatch(text[low.end : high.start])
        shared = _UNIT_AFTER.match(high.after) or _LABEL_BEFORE.search(low.before)
        if joined and shared and low.value < high.value and not (low.certain or high.certain):
            measured |= {low, high}
    return _as_corrected([a for a in amounts if a not in measured and a.value <= MAX_AMOUNT], text)


def _as_corrected(amounts: list[Amount], text: str) -> list[Amount]:
    """In "under 50, sorry, 60" the second sum takes the place of the first."""
    meant: list[Amount] = []
    for amount in amounts:
        if meant and _CORRECTION.fullmatch(text[meant[-1].end : amount.start]):
            slip = meant.pop()
            certain = slip.certain or amount.certain
            amount = replace(amount, start=slip.start, before=slip.before, certain=certain)
        meant.append(amount)
    return meant


def _is_measure(amount: Amount) -> bool:
    return bool(
        _GLUED.match(amount.after)
        or _UNIT_AFTER.match(amount.after)
        or _LABEL_BEFORE.search(amount.before)
        or (amount.value <= _OLDEST_CHILD and _CHILD_BEFORE.search(amount.before))
    )


def find_numbers(text: str) -> list[Amount]:
    """Sizes, counts and years too, for a caller that knows which of them is money."""
    numbers = list(_numbers(text))
    for at, (low, high) in enumerate(pairwise(numbers)):
        joint = text[low.end : high.start]
        is_joined = RANGE_JOINT.fullmatch(joint) or joint.lower() == " or "
        is_range = is_joined and not (low.certain and _is_measure(high))  # "$40 - 50k miles"
        if is_range and low.scale == 1 and low.value * high.scale < high.value:
            numbers[at] = replace(low, value=low.value * high.scale)  # "1 to 2k"
    return numbers


@cache
def _pattern(decimals: int, marks: tuple[str, ...]) -> re.Pattern[str]:
    own = f"(?-i:{'|'.join(marks)})"  # In capitals only, since TRY and ALL are words too.
    digits = _DIGITS.replace("PARTS", "[0-9]{1,3}" if decimals == 3 else "[0-9]{1,2}")
    return re.compile(
        rf"""(?:(?P<sign>{_SIGN}|(?<![a-z]){own})[ ]?
          |(?<![\w.])(?<![0-9],)(?<![a-z]-)
          |(?<=under)|(?<=max)|(?<=sub-)|(?<=[0-9]k-)|(?<=\.\.)(?=[0-9]))
        (?P<figure>
            (?P<digits>{digits})(?:[ ]?(?P<scale>{"|".join(_SCALES)})\b)?
          | (?P<note>{"|".join(_NOTES)})\b
          | (?P<spelt>(?:{_LEAD.replace(" ", "[ ]")}(?:{_WORD})?|{_WORD})
                      (?:(?:(?<=hundred)[ ]and[ ]|[ ]and[ ]a[ ]half[ ]|[ -]){_WORD})*(?:[ ]?k\b)?)
        )
        (?:[ ]?(?:(?P<name>{_NAME}|{own}(?![a-z])|[$€£¥₹](?![ ]?[0-9])|/-)
          |(?P<cents>cents?\b|pence\b)))?
        """,
        re.VERBOSE | re.IGNORECASE,
    )


def _numbers(text: str) -> Iterator[Amount]:
    pattern = _pattern(CURRENCY.decimals, CURRENCY.marks)
    for match in islice(pattern.finditer(text), _MOST_NUMBERS):
        certain = any(match[group] for group in ("sign", "name", "cents", "note"))
        start, end = match.span()
        before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
        scale = _SCALES.get((match["scale"] or "").casefold(), 1)
        if match["digits"]:
            value = _from_digits(match["digits"]) * scale
        elif match["note"]:
            value = Decimal(_NOTES.get(match["note"].casefold(), 0))
        else:
            names = re.findall("[a-z]+", match["spelt"].casefold())
            value, scale = _from_words(names), _SCALES.get("".join(names[-1:]), 1)
            if value == 1 and not certain and not before.lower().endswith(("between ", "from ")):
                continue  # "the blue one"
        value = value / 100 if match["cents"] else value
        yield Amount(value, start, end, before, after, certain, scale, match["figure"])


def _from_digits(digits: str) -> Decimal:
    """One or two digits after the last mark are cents; three are thousands, except in dinars."""
    if CURRENCY.decimals == 3 and re.fullmatch(r"[0-9,]+\.[0-9]{3}", digits):
        return Decimal(digits.replace(",", ""))
    cents = re.search(r"[.,]([0-9]{1,2})$", digits)
    whole = re.sub("[^0-9]", "", digits[: cents.start()] if cents else digits) or "0"
    return Decimal(f"{whole}.{cents[1]}" if cents else whole)


def _from_words(names: list[str]) -> Decimal:
    total = group = Decimal(0)
    for name in names:
        if name in _SMALL:
            if 0 < group < 20 and _SMALL[name] >= 10:
                group *= 100  # "two fifty"
            group += _SMALL[name]
        elif name == "hundred":
            group = (group or 1) * Decimal(100)
        elif name in _SCALES:
            total, group = total + (group or 1) * _SCALES[name], Decimal(0)
        elif name == "half":
            group = group + _LEADS[name] if "and" in names else _LEADS[name]
        elif name in _LEADS and (not group or name != "a"):
            group = _LEADS[name]
    return total + group
