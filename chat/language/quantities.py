"""Converting a span that a model has labelled into a sum, a reduction or a distance."""

import re
from decimal import Decimal

from babel.numbers import get_currency_symbol

from market.core.amounts import MAX_AMOUNT, Amount, find_amounts, find_numbers
from market.core.budget import AROUND
from market.core.currency import CURRENCY

FREE = "free"
KM_IN_A_MILE = 1.609344

_DOLLARS = ("USD", "CAD", "AUD", "NZD", "SGD", "HKD")
_PESOS = ("MXN", "ARS", "CLP", "COP", "PHP")
_CURRENCIES = {
    r"\$": _DOLLARS + _PESOS,
    r"doll?ars?|dlrs": _DOLLARS,
    r"€|euros?": ("EUR",),
    r"£|pounds?|quid|pence|fiver|tenner": ("GBP",),
    r"¥": ("JPY", "CNY"),
    r"yen": ("JPY",),
    r"yuan|rmb": ("CNY",),
    r"₹|rs\.?|rupees?": ("INR", "PKR", "LKR", "NPR"),
    r"pesos?": _PESOS,
    r"francs?": ("CHF",),
    r"kr|kron(?:a|e|er|or)": ("SEK", "NOK", "DKK", "ISK"),
    r"zł|zlotys?": ("PLN",),
}
_CURRENCIES |= {code: (code,) for codes in _CURRENCIES.values() for code in codes}
_MARK = re.compile(rf"(?<![^\W\d])(?:{'|'.join(_CURRENCIES)})(?![^\W\d])|[$€£¥₹]", re.IGNORECASE)


class ForeignSum(Exception):
    """A sum in another currency than the store's. Its text is the sum as typed."""


def figures(message: str) -> list[str]:
    """Every way in which a sum of this message may be labelled: without its currency."""
    return list(dict.fromkeys([*(number.figure for number in find_numbers(message)), FREE]))


def labelled_sum(figure: str, message: str, currency: str) -> Decimal | None:
    """None when the message holds no such figure."""
    if figure == FREE:
        return Decimal(0)
    return _in_ours([n for n in find_numbers(message) if n.figure == figure], message, currency)


def said_sum(value: Decimal, message: str, currency: str) -> Decimal | None:
    """The value if the message holds it, in whatever spelling, as money and not as a size."""
    return _in_ours([n for n in find_amounts(message) if n.value == value], message, currency)


def _in_ours(numbers: list[Amount], message: str, currency: str) -> Decimal | None:
    for number in numbers:
        if typed := foreign_text(number, message, currency):
            raise ForeignSum(typed)
    return next((number.value for number in numbers if number.value <= MAX_AMOUNT), None)


def foreign_text(number: Amount, text: str, currency: str) -> str:
    """The sum as it was typed, if that is in another currency. Otherwise nothing."""
    symbol = get_currency_symbol(currency, "en_US")
    # The NZ of "NZ$20".
    country = re.search(r"\b[A-Z]{1,2}$", number.before) if text[number.start] == "$" else None
    if country and not (currency.startswith(country[0]) or symbol == f"{country[0]}$"):
        return country[0] + text[number.start : number.end]
    end = number.end + len(re.match(r" ?[^\W\d]*", number.after)[0])  # type: ignore[index]
    for mark in _MARK.finditer(text, number.start, end):
        codes = (c for p, c in _CURRENCIES.items() if re.fullmatch(p, mark[0], re.IGNORECASE))
        if currency not in next(codes, (currency,)) and mark[0] != symbol[-1]:
            return text[number.start : max(number.end, mark.end())]
    return ""


def with_leeway(amount: Decimal) -> Decimal:
    """The ceiling for "around 100"."""
    return min(Decimal(round(amount * AROUND)), MAX_AMOUNT)


def on_the_scale_of(known: Decimal, amount: Decimal) -> Decimal:
    """Beside a price or a budget of 9,000, people say 8 for 8,000."""
    is_short = amount < 100 and known >= 2000 and known / 2 <= amount * 1000 <= known * 2
    return amount * 1000 if is_short else amount


def reduced(price: Decimal, off: str) -> Decimal | None:
    """A price less "20", "10%" or "half". None when that leaves nothing, or is no reduction."""
    if numbers := find_numbers(off):
        is_share = re.match(r" ?(?:%|per ?cent|pct)", numbers[0].after, re.IGNORECASE)
        cut = price * numbers[0].value / 100 if is_share else numbers[0].value
    elif share := re.search(r"half|third|quarter", off, re.IGNORECASE):
        cut = price / {"half": 2, "third": 3, "quarter": 4}[share[0].lower()]
    else:
        return None
    return round(price - cut, CURRENCY.decimals) if cut < price else None


def kilometres(span: str) -> float | None:
    """None for what is no length, such as "20 minutes"."""
    unit = re.search(r"(?<![a-z])(?:(k(?:ms?|ilomet\w+)?)|mi(?:les?)?)\b", span, re.IGNORECASE)
    if not unit:
        return None
    numbers = find_numbers(span[: unit.start()])
    length = float(numbers[-1].value) if numbers else 0.5 if "half" in span else 1
    return round(length * (1 if unit[1] else KM_IN_A_MILE), 1)
