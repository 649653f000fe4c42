"""The browse page's filters as links, each of which turns one choice on or off."""

from dataclasses import dataclass, fields
from decimal import Decimal

from django.http import QueryDict

from market.models import Category, Listing
from market.money import CENT, format_price, plain_amount
from market.search import Facets, Filters

PLACES_SHOWN = 8


@dataclass(frozen=True)
class Link:
    label: str
    url: str
    count: int
    is_chosen: bool


def facet_links(
    parameters: QueryDict, filters: Filters, facets: Facets, category: Category | None
) -> dict[str, list[Link]]:
    def link(label: str, count: int, is_chosen: bool, **values: str) -> Link:
        changes = dict.fromkeys(values, "") if is_chosen else values
        return Link(label, _url(parameters, changes), count, is_chosen)

    budget, place = (filters.min_price, filters.max_price), filters.place.casefold()
    return {
        "category": [
            link(each.name, count, each == category, category=each.slug)
            for each, count in facets.categories.items()
        ],
        "price": [
            link(_band_name(*band), count, band == budget, **_band_parameters(*band))
            for band, count in facets.bands.items()
        ],
        "condition": [
            link(each.label, count, each == filters.condition, condition=each.value)
            for each, count in facets.conditions.items()
        ],
        "place": [
            link(name, count, name.casefold() == place, place=name)
            for rank, (name, count) in enumerate(facets.places.items())
            if rank < PLACES_SHOWN or name.casefold() == place
        ],
        "ships": [link("Ships", facets.ships, filters.ships, ships="1")] if facets.ships else [],
    }


def applied_filters(
    parameters: QueryDict, filters: Filters, category: Category | None
) -> list[tuple[str, str]]:
    """The name of each filter in force, and the address without it."""
    names = {
        ("category",): category.name if category else filters.category,
        ("min_price", "max_price"): _band_name(filters.min_price, filters.max_price),
        ("condition",): filters.condition and Listing.Condition(filters.condition).label,
        ("place",): filters.place,
        ("ships",): "Ships" if filters.ships else "",
    }
    return [
        (name, _url(parameters, dict.fromkeys(keys, ""))) for keys, name in names.items() if name
    ]


def without_filters(parameters: QueryDict) -> str:
    return _url(parameters, {field.name: "" for field in fields(Filters)})


def _band_name(low: Decimal | None, high: Decimal | None) -> str:
    if high is None:
        return "" if low is None else f"{format_price(low)} or more"
    if low is not None:
        return f"{format_price(low)} to {format_price(high)}"
    is_round = (high + CENT) % 1 == 0
    return f"Under {format_price(high + CENT)}" if is_round else f"Up to {format_price(high)}"


def _band_parameters(low: Decimal | None, high: Decimal | None) -> dict[str, str]:
    ends = {"min_price": low, "max_price": high}
    return {name: "" if end is None else plain_amount(end) for name, end in ends.items()}


def _url(parameters: QueryDict, changes: dict[str, str]) -> str:
    changed = QueryDict(mutable=True)
    for name, values in (dict(parameters.lists()) | {n: [v] for n, v in changes.items()}).items():
        if name != "page":
            changed.setlist(name, [value for value in values if value])
    return f"?{changed.urlencode()}"
