"""Listings side by side, for the comparison page and the chat."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from django.urls import reverse
from django.utils.formats import date_format
from django.utils.text import Truncator
from django.utils.timezone import localtime

from market.core.money import format_price
from market.listings.attributes.schema import Schema
from market.listings.models import Listing

MAX_COMPARED = 4
BRIEF_DESCRIPTION = 140


@dataclass(frozen=True)
class Cell:
    text: str
    note: str = ""


@dataclass(frozen=True)
class Row:
    name: str
    cells: list[Cell]


def comparison_url(ids: Iterable[int]) -> str:
    return f"{reverse('market:compare')}?{urlencode({'listing': list(ids)}, doseq=True)}"


def shipping_terms(listing: Listing) -> str:
    if listing.shipping_price is None:
        return "Pickup only"
    return f"Ships for {format_price(cost)}" if (cost := listing.shipping_price) else "Ships free"


def comparison_rows(listings: Sequence[Listing], *, brief: bool) -> list[Row]:
    """A row about which no listing says anything is left out."""
    facts: dict[str, Callable[[Listing], str]] = {
        "Condition": lambda it: it.get_condition_display(),
        "Pickup": lambda it: it.pickup_place,
        "Shipping": shipping_terms,
    }
    if brief:
        facts["Description"] = lambda it: Truncator(it.description).chars(BRIEF_DESCRIPTION)
    else:
        facts |= {
            "Category": lambda it: it.category.path if it.category else "",
            "Seller": lambda it: it.seller.username,
            "Listed": lambda it: date_format(localtime(it.published_at), "j M Y"),
            "Description": lambda it: it.description,
        }
    rows = [Row(name, [Cell(fact(it)) for it in listings]) for name, fact in facts.items()]
    rows = [*_category_fields(listings), *rows]
    return [_prices(listings), *(row for row in rows if any(cell.text for cell in row.cells))]


def _category_fields(listings: Sequence[Listing]) -> list[Row]:
    schema = Schema.read()
    known = [{fact.attribute: fact.text for fact in schema.facts(it)} for it in listings]
    return [
        Row(attribute.name, [Cell(facts.get(attribute, "")) for facts in known])
        for attribute in schema.attributes.values()
    ]


def _prices(listings: Sequence[Listing]) -> Row:
    asked = {listing.price for listing in listings if listing.is_for_sale}

    def note(listing: Listing) -> str:
        if not listing.is_for_sale:
            return listing.get_status_display()
        return "Lowest" if len(asked) > 1 and listing.price == min(asked) else ""

    return Row("Price", [Cell(format_price(listing.price), note(listing)) for listing in listings])
