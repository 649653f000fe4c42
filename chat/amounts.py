"""Finding the numbers in a message that could be money.

A size, an age, a count or a model number is left out here. Whether a remaining number is a budget
or a price is for `chat.budget` and `chat.prices` to say.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from chat.actions import MAX_AMOUNT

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
    [0-9]{1,3}(?:,[0-9]{2})*(?:,[0-9]{3})+(?:\.[0-9]{1,2})?
  | [0-9]{1,3}(?:[.'’\u00a0\u202f][0-9]{3})+(?:,[0-9]{1,2})?
  | [0-9]{1,2}[ ][0-9]00
  | [0-9]+(?:[.,][0-9]{1,2})?
  | \.[0-9]{2}
)(?![0-9]|[.,][0-9])"""
_AMOUNT = re.compile(
    rf"""(?:(?P<sign>{_SIGN})[ ]?|(?<![\w.])(?<![0-9],)(?<![a-z]-))
    (?: (?P<digits>{_DIGITS})(?:[ ]?(?P<scale>{"|".join(_SCALES)})\b)?
      | (?P<note>{"|".join(_NOTES)})\b
      | (?P<spelt>(?:{_LEAD.replace(" ", "[ ]")}(?:{_WORD})?|{_WORD})
                  (?:(?:(?<=hundred)[ ]and[ ]|[ -]){_WORD})*(?:[ ]?k\b)?)
    )
    (?:[ ]?(?:(?P<name>{_NAME}|[$€£¥₹](?![ ]?[0-9])|/-)|(?P<cents>cents?\b|pence\b)))?
    """,
    re.VERBOSE | re.IGNORECASE,
)
_UNITS = """
inch(?:es)? cm mm m km meters? metres? ft foot feet miles? mi kgs? kilos? g grams? lbs? oz fl
ounces? ml l lit(?:er|re)s? gal(?:lons?)? quarts? qt cups? gb tb mb gigs? hz ghz mp mah v volts? w
watts? amps? cc hp btu rpm mph years? yrs? yo y/o months? weeks? days? hours? hrs? minutes? mins?
am pm seats? seaters? persons? people man players? kids? children adults? pieces? pcs? packs? pk
count ct keys? strings? speeds? gears? doors? drawers? tiers? shel(?:f|ves) burners? wheels?
pairs? items? results? stars? percent degrees? calories owners? waist of
"""
_UNIT_AFTER = re.compile(
    rf"""\+?(?:[ -]?(?:{"|".join(_UNITS.split())})\b|[ ]?(?:%|″|x[ ]?[0-9])|["”'](?!\w)|:[0-9]
    |[ ]in\b(?![ ](?:cash|total|all|my|the|a|good|hand)\b)|[ -]pound[ ][a-z])""",
    re.VERBOSE | re.IGNORECASE,
)
_LABEL_BEFORE = re.compile(
    r"(?:\b(?:sizes?|sz|uk|eu|ages?|aged|turning|model|version|gen|mark|mk|series|number|no\.|"
    r"(?:set|pack|box|family) of)|#|[0-9] ?x) ?"
    r"(?:is |of |under |over |between |from |up to )?$",
    re.IGNORECASE,
)
_CHILD_BEFORE = re.compile(
    r"\bfor (?:an? |my )?(?:kids?|child(?:ren)?|bab(?:y|ies)|toddlers?|boys?|girls?) "
    r"(?:under|over|below) $",
    re.IGNORECASE,
)
_OLDEST_CHILD = 13
_GLUED = re.compile(r"(?!obo\b|ono\b|ish\b|max\b|each\b)[^\W\d_]", re.IGNORECASE)
RANGE_JOINT = re.compile(r" ?(?:-|\u2013|—|~|to|and|&) ?", re.IGNORECASE)


@dataclass(frozen=True)
class Amount:
    value: Decimal
    start: int
    end: int
    certain: bool
    """It carries a currency, so it is money whatever stands around it."""
    scale: int = 1

    @property
    def could_be_year(self) -> bool:
        return not self.certain and self.end - self.start == 4 and 1900 <= self.value <= 2035


def find_amounts(text: str) -> list[Amount]:
    amounts = list(_numbers(text))
    measured = {a for a in amounts if not a.certain and _is_measure(text, a)}
    for low, high in pairwise(amounts):
        # "4 to 6 years" and "ages 4 to 6": a unit at one end of a range holds for the other.
        joined = RANGE_JOINT.fullmatch(text[low.end : high.start])
        shared = _UNIT_AFTER.match(text, high.end) or _LABEL_BEFORE.search(text, 0, low.start)
        if joined and shared and low.value < high.value and not (low.certain or high.certain):
            measured |= {low, high}
    return [a for a in amounts if a not in measured and a.value <= MAX_AMOUNT]


def _is_measure(text: str, amount: Amount) -> bool:
    return bool(
        _GLUED.match(text, amount.end)
        or _UNIT_AFTER.match(text, amount.end)
        or _LABEL_BEFORE.search(text, 0, amount.start)
        or (amount.value <= _OLDEST_CHILD and _CHILD_BEFORE.search(text, 0, amount.start))
    )


def _numbers(text: str) -> Iterator[Amount]:
    for match in _AMOUNT.finditer(text):
        certain = any(match[group] for group in ("sign", "name", "cents", "note"))
        scale = _SCALES.get((match["scale"] or "").casefold(), 1)
        if match["digits"]:
            value = _from_digits(match["digits"]) * scale
        elif match["note"]:
            value = Decimal(_NOTES.get(match["note"].casefold(), 0))
        else:
            value = _from_words(re.findall("[a-z]+", match["spelt"].casefold()))
            if value == 1 and not certain:
                continue  # "the blue one"
        yield Amount(value / 100 if match["cents"] else value, *match.span(), certain, scale)


def _from_digits(digits: str) -> Decimal:
    """One or two digits after the last mark are cents; three are thousands."""
    cents = re.search(r"[.,]([0-9]{1,2})$", digits)
    whole = re.sub("[^0-9]", "", digits[: cents.start()] if cents else digits) or "0"
    return Decimal(f"{whole}.{cents[1]}" if cents else whole)


def _from_words(names: list[str]) -> Decimal:
    total = group = Decimal(0)
    for name in names:
        if name in _SMALL:
            if 0 < group < 10 and _SMALL[name] >= 10:
                group *= 100  # "two fifty"
            group += _SMALL[name]
        elif name == "hundred":
            group = (group or 1) * Decimal(100)
        elif name in _SCALES:
            total, group = total + (group or 1) * _SCALES[name], Decimal(0)
        elif name in _LEADS and (not group or name != "a"):
            group = _LEADS[name]
    return total + group
