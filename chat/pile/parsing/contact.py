"""Phone numbers, e-mail and street addresses, which old adverts hold and a listing should not."""

import re
from functools import cache

import phonenumbers
from babel.numbers import get_territory_currencies
from django.conf import settings

REMOVED = "[removed]"

_EMAIL = r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,4}"
_DIGITS = re.compile(r"(?:[0-9]\W{0,3}){7}")
_OTHER_NUMBER = re.compile(
    r"(?i)[$€£¥₹][0-9][0-9,.]*|\b(?:isbn|upc|serial|model|part)\W{0,3}[0-9][0-9-]*|"
    r"[0-9]+ ?x ?(?=[0-9]+ ?x)"
)
_CUE = re.compile(
    r"(?i)\b(?:call|te?xt|ring|tel|ph|(?:phone|mobile|cell)(?=:)|whatsapp|contact)"
    r"(?:[ :.,/]{1,3}[a-z]{1,12}){0,3}[ :.]{1,3}$"
)
_FULL_LENGTH = 10
_STREET = "street|st|avenue|ave|rd|boulevard|blvd|ln|crescent"
_ALSO_A_THING = "road|drive|dr|lane|court|ct|way|place|close|terrace|circle"
_HOUSE = r"\b[0-9]{1,5}[a-z]?,?(?:[ ](?:[^\W\d]{1,20}\.?|[0-9]{1,3}(?:st|nd|rd|th))){1,3}?[ ]"
_FLAT = r"(?:\.?,?[ ](?:apt|apartment|flat|unit|\#)[. \#]{0,3}\w{1,4}\b)?"
# "2015 Trek road bike" and "2 Seagate hard drive" are no addresses.
_ADDRESS = rf"""(?i:
    (?P<lead>\b(?:at|from|address|location|pick[ -]?up|collection):?[ ])
    {_HOUSE}(?:{_STREET}|{_ALSO_A_THING})\b(?![ ](?:bi(?:ke|cycle)))
  | {_HOUSE}(?:{_STREET})\b(?![ ](?!in\b|on\b|near\b|apt|flat|unit)\w)
){_FLAT}"""
_CONTACT = re.compile(f"{_EMAIL}|(?i:{_ADDRESS})", re.VERBOSE)


def without_contact(text: str) -> str:
    text = _CONTACT.sub(lambda found: (found["lead"] or "") + REMOVED, text)
    for region in _regions(settings.PARLEY_CURRENCY):
        if _DIGITS.search(text):
            text = _without_phones(text, region)
    return text


@cache
def _regions(currency: str) -> list[str]:
    """Whose numbers are read without a country code. The rules' own English adds two."""
    known = sorted(phonenumbers.SUPPORTED_REGIONS)
    using = [region for region in known if currency in get_territory_currencies(region)]
    issuing = [region for region in using if currency.startswith(region)]
    return list(dict.fromkeys([*(issuing or using), "US", "GB"]))


def _without_phones(text: str, region: str) -> str:
    masked = _OTHER_NUMBER.sub(lambda found: "_" * len(found[0]), text)
    matches = phonenumbers.PhoneNumberMatcher(masked, region, phonenumbers.Leniency.POSSIBLE)
    for match in reversed(list(matches)):
        # Seven digits may as well be "500-1000 pieces". Ten are a number even if out of service.
        digits = sum(map(str.isdigit, match.raw_string))
        is_sure = digits >= _FULL_LENGTH or (
            digits > 7 and phonenumbers.is_valid_number(match.number)
        )
        if is_sure or _CUE.search(text[max(0, match.start - 60) : match.start]):
            text = text[: match.start] + REMOVED + text[match.end :]
    return text
