"""A search in words, a part at a time: couch, not leather, up to $300, near Berkeley, CA."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from market.core.currency import CURRENCY
from market.core.money import format_price
from market.listings.attributes.filters import Filter
from market.listings.attributes.schema import Schema
from market.listings.places import distance_unit, resolve
from market.listings.queries import categories_named
from market.search import Search

ORDERS = {
    "newest": "newest first",
    "price_asc": "cheapest first",
    "price_desc": "dearest first",
    "distance": "nearest first",
}


@dataclass(frozen=True)
class Part:
    name: str
    """Of its field in `Search`, or "price" for both ends of the budget."""
    label: str
    without: Search


def parts_of(search: Search) -> list[Part]:
    return list(_parts(search))


def budget_label(low: Decimal | None, high: Decimal | None) -> str:
    if high is None:
        return f"{format_price(low)} or more" if low else ""
    if low:
        return f"{format_price(low)} to {format_price(high)}"
    if not high:
        return "free"
    edge = high + CURRENCY.smallest
    is_round = edge % (1 if CURRENCY.decimals else 5) == 0
    return f"under {format_price(edge)}" if is_round else f"up to {format_price(high)}"


def _parts(search: Search) -> Iterator[Part]:
    def part(name: str, label: str, left: object) -> Part:
        return Part(name, label, search.but(**{name: left}))

    if search.query:
        yield part("query", search.query, "")
    for phrase in search.required:
        yield part("required", f"with {phrase}", _besides(phrase, search.required))
    for phrase in search.excluded:
        yield part("excluded", f"not {phrase}", _besides(phrase, search.excluded))
    if search.category:
        known = categories_named(search.category)
        yield part("category", f"in {known[0].name if known else search.category}", "")
    schema = Schema.read() if search.fields else Schema()
    for each in search.fields:
        yield part("fields", Filter.parse(each).label(schema), _besides(each, search.fields))
    if search.fields and search.unstated:
        yield part("unstated", "or not stated", False)
    if budget := budget_label(search.min_price, search.max_price):
        yield Part("price", budget, search.but(min_price=None, max_price=None))
    if search.condition:
        yield part("condition", f"condition: {search.condition.replace('_', ' ')}", "")
    if search.place:
        yield part("place", f"pickup in {search.place}", "")
    for text in search.near:
        yield Part("near", _near_label(text, search.radius_km), _not_near(text, search))
    if search.ships:
        yield part("ships", "with shipping", False)
    if search.sort:
        yield part("sort", ORDERS[search.sort], None)


def _near_label(text: str, radius_km: float | None) -> str:
    """Names the place as it was understood, so that the wrong Portland is noticed."""
    place = resolve(text)
    if radius_km == 0:
        return f"in {place.town if place else text}"
    name = place.label if place else text
    if radius_km is None:
        return f"near {name}"
    return f"within {distance_unit().write_radius(radius_km)} of {name}"


def _not_near(text: str, search: Search) -> Search:
    if left := _besides(text, search.near):
        return search.but(near=left)
    sort = None if search.sort == "distance" else search.sort
    return search.but(near=(), radius_km=None, sort=sort)


def _besides(one: str, all_of_them: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(each for each in all_of_them if each != one)
