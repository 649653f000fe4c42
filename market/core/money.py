"""Amounts in the store's one currency, as people read and write them."""

import re
import unicodedata
from decimal import Decimal
from typing import Any

from babel.numbers import format_currency, get_currency_precision, get_currency_symbol, is_currency
from django.conf import settings

from market.core.currency import CURRENCY, MOST_DECIMALS

MAX_PRICE = Decimal("99999999.99")
LOCALE = "en_US"

_AMOUNT = re.compile(
    r"(?P<before>[^0-9]*?)"
    r"(?P<number>[.,]?[0-9](?:[0-9.,' ]*[0-9])?)(?:[.,]-{0,2})?"
    r"(?P<after>[^0-9]*)"
)
_WORDS = {"円": "JPY", "元": "CNY", "원": "KRW", "KD": "KWD"}
_DECIMALS = re.compile(r"(?P<whole>.*)(?P<mark>[.,])(?P<fraction>[0-9]+)")
# The two-digit groups are India's: 1,20,000.
_GROUPED = re.compile(
    r"[1-9][0-9]{0,2}([.,' ])(?:[0-9]{3}\1)*[0-9]{3}|[1-9][0-9]?(,[0-9]{2})+,[0-9]{3}"
)


def adopt_currency(*, setting: str = "PARLEY_CURRENCY", **_: Any) -> None:
    if setting == "PARLEY_CURRENCY":
        code = settings.PARLEY_CURRENCY
        CURRENCY.decimals = min(get_currency_precision(code), MOST_DECIMALS)
        CURRENCY.marks = (code, *(word for word, meant in _WORDS.items() if meant == code))


def format_price(amount: Decimal) -> str:
    """`$90`, `$12.50`: cents are shown only when there are some."""
    _, point, fraction = plain_amount(amount).partition(".")
    pattern = f"¤#,##0{point}{'0' * len(fraction)}"
    if currency_symbol()[-1].isalpha():
        pattern = pattern.replace("¤", "¤\N{NO-BREAK SPACE}")
    return format_currency(
        amount, settings.PARLEY_CURRENCY, pattern, locale=LOCALE, currency_digits=False
    )


def currency_symbol() -> str:
    return get_currency_symbol(settings.PARLEY_CURRENCY, LOCALE)


def plain_amount(amount: Decimal) -> str:
    """`90`, `12.50`: the amount as it goes into a form field."""
    return f"{amount:.0f}" if amount == amount.to_integral_value() else CURRENCY.written(amount)


def check_decimals(amount: Decimal) -> None:
    """A ValueError says that the currency has no coin so small."""
    if amount == CURRENCY.rounded(amount):
        return
    if not CURRENCY.decimals:
        raise ValueError(f"An amount in {settings.PARLEY_CURRENCY} is a whole number.")
    most = "three" if CURRENCY.decimals == 3 else "two"
    raise ValueError(f"An amount can have at most {most} decimal places.")


def parse_amount(text: str, *, decimal_mark: str = ".") -> Decimal:
    """Read `90`, `$1,200`, `12,50` or `1.200,50`. A ValueError says what is wrong.

    `1,200` is twelve hundred, as the site itself writes it, and `1.200` is refused as unclear.
    For a writer whose `decimal_mark` is known to be the comma, it is the other way round.
    """
    text = " ".join(unicodedata.normalize("NFKC", text).replace("\u2019", "'").split())
    if not text:
        raise ValueError("No amount was given.")
    if text.casefold() == "free":
        return CURRENCY.rounded(Decimal(0))
    match = _AMOUNT.fullmatch(text) if len(text) <= 40 else None
    if match is None:
        raise ValueError("That is not an amount. Write it like 25 or 12.50.")
    if re.search(r"[-\u2212(]", match["before"]) or match["after"].strip() == "-":
        raise ValueError("An amount cannot be negative.")
    _check_currency(match["before"].strip())
    _check_currency(match["after"].strip())
    amount = _read_number(match["number"], decimal_mark)
    if amount > MAX_PRICE:
        raise ValueError(f"An amount can be at most {format_price(MAX_PRICE)}.")
    check_decimals(amount)
    return CURRENCY.rounded(amount)


def _check_currency(mark: str) -> None:
    code = settings.PARLEY_CURRENCY
    symbol = unicodedata.normalize("NFKC", currency_symbol())
    sign = "" if symbol[-1].isalpha() else symbol[-1]
    if mark.upper().replace(" ", "") in {"", code, symbol, sign, code[:2] + sign, code + sign}:
        return
    if _WORDS.get(mark) == code:
        return
    if (
        is_currency(mark.upper())
        or mark in _WORDS
        or any(unicodedata.category(char) == "Sc" for char in mark)
    ):
        raise ValueError(f"Prices here are in {code}, not {mark}.")
    raise ValueError("That is not an amount. Write it like 25 or 12.50.")


def _read_number(number: str, decimal_mark: str) -> Decimal:
    # A dinar has a thousand parts, so 12.500 is twelve and a half.
    has_thousandths = CURRENCY.decimals == 3 and number.count(decimal_mark) == 1
    if _GROUPED.fullmatch(number) and not has_thousandths:
        if number.count(decimal_mark) == 1:
            whole = number.replace(decimal_mark, "")
            other = ", or use two decimal places" if CURRENCY.decimals else ""
            raise ValueError(f"{number} could be read two ways. Write {whole}{other}.")
        return Decimal(re.sub(r"[^0-9]", "", number))
    parts = _DECIMALS.fullmatch(number)
    whole, fraction = (parts["whole"] or "0", parts["fraction"]) if parts else (number, "0")
    grouped = parts and parts["mark"] not in whole and _GROUPED.fullmatch(whole)
    if not (whole.isdigit() or grouped):
        raise ValueError("That is not an amount. Write it like 25 or 12.50.")
    return Decimal(f"{re.sub(r'[^0-9]', '', whole)}.{fraction}")
