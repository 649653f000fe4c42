"""Which of a header's columns holds what."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from babel.core import get_global
from babel.numbers import is_currency

from market.core.money import parse_amount
from market.importing.files.sheets import UnreadableFile
from market.importing.parsing.shops import COMMON, EBAY, SHEET, Shop, shop_of
from market.importing.report import quoted

FIELDS = {
    "title": "Title",
    "price": "Price",
    "description": "Description",
    "sku": "SKU",
    "category": "Category",
    "condition": "Condition",
    "sale_price": "Sale price",
    "currency": "Currency",
    "shipping_price": "Shipping price",
    "pickup_place": "Pickup place",
    "status": "Status",
    "sold": "Sold",
    "stock": "Stock",
    "photos": "Photos",
}
"""Those that a seller can assign."""
REQUIRED = ("title", "price")
AMOUNTS = ("price", "sale_price", "shipping_price")
GATHERED = ("status", "stock", "photos")
"""Every column of these counts."""
ALTERNATIVES = ("description", "category")
"""The first column that is not empty counts."""

Choices = Mapping[str, int | str | list[int] | list[str] | None]
"""A seller's corrections: a field's columns by position or by heading, or None for no column."""

_ASIDE = re.compile(r"\((required|optional|html|text|each|obo|ono)\)|^g:|(?<=action)\(.*")
_CURRENCY_WORDS = {"euro": "EUR", "euros": "EUR", "pounds": "GBP", "dollars": "$", "kr": "kr"}
_HEADING_END = re.compile(r"(.+?)(?:[ _/(\[,]+(?:in )?|(?=[^\w\s]))([^\s_()\[\]]{1,7})[)\]*: ]*")
_AMOUNT = re.compile(
    r"(?P<before>[^\d\s]{0,3}) ?\d[\d.,' \xa0]*?(,-)? ?(?P<after>[^\d\s.,]{0,7}?)( obo| ono)?", re.I
)
_NO_PRICE = re.compile(
    r"#|\b(cents|pence|paid|bought|id|no|nr|number|year|age|size|weight|count)\b"
)
_PICTURE = re.compile(r"\.(jpe?g|png|webp|hei[cf]|avif|gif)\b", re.I)
_WOOCOMMERCE_KINDS = {"simple", "variable", "variation", "grouped", "external"}
_NUMBERED_PHOTO = re.compile(r"(image|photo|picture|bild|foto)(url)?[0-9]{1,2}")


@dataclass(frozen=True)
class Layout:
    shop: Shop
    columns: dict[str, tuple[int, ...]]
    currencies: dict[str, str]
    """Of the amounts whose heading names one."""
    guessed: tuple[str, ...] = ()
    """The fields that were told by their cells, for want of a known heading."""

    @property
    def missing(self) -> list[str]:
        return [name for name in REQUIRED if name not in self.columns]


def plain(text: str) -> str:
    """Without case, accents or punctuation. `Item #` stays apart from `Item`."""
    text = unicodedata.normalize("NFKD", _ASIDE.sub("", text[:120].strip().casefold()))
    return " ".join(re.findall(r"[^\W_]+|#", re.sub("[\u0300-\u036f]", "", text)))


def currency_mark(word: str) -> str:
    """The word if it is a currency's sign, code or name, and otherwise nothing."""
    if any(map(str.isdigit, word)):
        return ""
    if any(unicodedata.category(char) == "Sc" for char in word) or is_currency(word.upper()):
        return word.upper()
    return _CURRENCY_WORDS.get(word.casefold(), "")


def is_store_currency(mark: str) -> bool:
    try:
        parse_amount(f"1 {mark.rstrip('.')}")
    except ValueError:
        return False
    return True


def layout_of(header: Sequence[str], below: Sequence[Sequence[str]], choices: Choices) -> Layout:
    words, currencies = zip(*map(_name_and_currency, header), strict=True)
    names = [each.replace(" ", "") for each in words]
    shop = shop_of(set(names))
    if shop is SHEET and _is_woocommerce(names, below):
        raise UnreadableFile(
            "This WooCommerce export has headings in a language that cannot be read, so what is "
            "published is unknown. Set your WordPress profile to English, and export it again."
        )
    columns: dict[str, tuple[int, ...]] = {}
    for field, known in {**COMMON, **shop.names}.items():
        found = [at for name in known for at, each in enumerate(names) if each == name]
        if field == "photos":
            found += [at for at, name in enumerate(names) if _NUMBERED_PHOTO.fullmatch(name)]
        if field == "title" and shop is SHEET:
            found = [at for at in found if names[at] == "title" or not _counts_rows(at, below)]
        if field in REQUIRED and found and names.count(names[found[0]]) > 1:
            found = [at for at in found if currencies[at] and is_store_currency(currencies[at])]
            if len(found) != 1:
                continue  # Only the seller knows which is meant.
        # In a sheet of one's own, notes beside a description may be for nobody else.
        several = field in GATHERED or (field in ALTERNATIVES and shop is not SHEET)
        if found:
            columns[field] = tuple(found if several else found[:1])
    described = names[columns["description"][0]] if "description" in columns else ""
    if shop is SHEET and "title" not in {*columns, *choices, *names} and "desc" in described:
        columns["title"] = columns.pop("description")
    _apply(choices, columns, header)
    guessed = []
    if shop is SHEET and not all(name in columns for name in REQUIRED):
        taken = {at for each in columns.values() for at in each}
        for field, at in _guess(list(words), taken, below).items():
            if field not in columns and field not in choices:
                columns[field] = (at,)
                guessed.append(field)
    if "price" in choices:
        columns.pop("buy_now", None)
    if columns.get("sale_price") == columns.get("price"):
        columns.pop("sale_price", None)
    named = {field: currencies[columns[field][0]] for field in AMOUNTS if field in columns}
    if shop is EBAY:
        site = re.search(r"Currency=([A-Z]{3})", " ".join(header), re.IGNORECASE)
        named = dict.fromkeys(named, site[1] if site else "")
    return Layout(shop, columns, named, tuple(sorted(guessed)))


def _is_woocommerce(names: list[str], below: Sequence[Sequence[str]]) -> bool:
    kinds = {row[1].partition(",")[0] for row in below if len(row) > 1 and row[1]}
    return names[0] == "id" and bool(kinds) and kinds <= _WOOCOMMERCE_KINDS


def _name_and_currency(heading: str) -> tuple[str, str]:
    parts = _HEADING_END.fullmatch(heading.strip()) if len(heading) < 60 else None
    if parts and (mark := currency_mark(parts[2].rstrip("*:"))):
        return plain(parts[1]), mark
    first, _, rest = heading.strip().partition(" ")
    mark = currency_mark(first[:8]) if first == first.upper() else ""
    # `UGS` is French for SKU, and was once a shilling.
    if mark and (rest or not is_currency(mark) or mark in _currencies_in_use()):
        return plain(rest) or "price", mark
    return plain(heading), ""


@cache
def _currencies_in_use() -> set[str]:
    territories = get_global("territory_currencies").values()
    return {
        code for each in territories for code, _, end, is_tender in each if is_tender and not end
    }


def is_amount(cell: str) -> bool:
    """By its look, in any currency."""
    found = _AMOUNT.fullmatch(cell.strip()) if len(cell) < 40 else None
    marks = (found["before"], found["after"]) if found else ()
    return cell.strip().casefold() == "free" or bool(
        found and all(currency_mark(mark) for mark in marks if mark)
    )


def _guess(names: list[str], taken: set[int], below: Sequence[Sequence[str]]) -> dict[str, int]:
    """Among the columns that no heading explains, the only one of text, amounts or pictures."""
    found: defaultdict[str, list[int]] = defaultdict(list)
    rows = [row for row in below if "".join(row).strip()]
    for at in set(range(len(names))) - taken:
        cells = [row[at].strip() for row in rows if at < len(row) and row[at].strip()]
        if len(cells) * 2 <= len(rows) or not cells:
            continue
        if sum(map(is_amount, cells)) * 2 > len(cells):
            found["other" if _NO_PRICE.search(names[at]) else "price"].append(at)
        else:
            found["photos" if all(map(_PICTURE.search, cells)) else "title"].append(at)
    return {field: each[0] for field, each in found.items() if len(each) == 1 and field in FIELDS}


def _counts_rows(at: int, below: Sequence[Sequence[str]]) -> bool:
    """As the `Item` does in `Item, Description, Price`."""
    cells = [row[at].strip() for row in below if at < len(row) and row[at].strip()]
    return len(cells) > 1 and sum(map(str.isdigit, cells)) > len(cells) * 0.7


def headings_in(choices: Choices) -> set[str]:
    chosen = (each for choice in choices.values() for each in _listed(choice))
    return {each.strip().casefold() for each in chosen if isinstance(each, str)}


def _listed(choice: int | str | list[int] | list[str] | None) -> Sequence[int | str]:
    if choice is None:
        return []
    return choice if isinstance(choice, list) else [choice]


def _apply(choices: Choices, columns: dict[str, tuple[int, ...]], header: Sequence[str]) -> None:
    headings = [heading.strip().casefold() for heading in header]
    for field, choice in choices.items():
        chosen = []
        for each in _listed(choice):
            if isinstance(each, int):
                chosen += [each] if each < len(header) else []
            elif each.strip().casefold() in headings:
                chosen.append(headings.index(each.strip().casefold()))
            else:
                raise UnreadableFile(f"The file has no column headed {quoted(each)}.")
        if not chosen:
            columns.pop(field, None)
        elif isinstance(choice, list) or columns.get(field, ())[:1] != tuple(chosen):
            columns[field] = tuple(chosen)
