"""The browse page's filters as links, each of which turns one choice on or off."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from market.browsing.parts import budget_label
from market.listings.models import Category
from market.search import Facets, Search

PLACES_SHOWN = 8


@dataclass(frozen=True)
class Link:
    label: str
    url: str
    count: int
    is_chosen: bool


def facet_links(
    search: Search, facets: Facets, category: Category | None, url_of: Callable[[Search], str]
) -> dict[str, list[Link]]:
    def link(label: str, count: int, is_chosen: bool, **values: Any) -> Link:
        changes = {name: getattr(Search(), name) for name in values} if is_chosen else values
        return Link(label, url_of(search.but(**changes)), count, is_chosen)

    budget, place = (search.min_price, search.max_price), search.place.casefold()
    return {
        "category": [
            link(each.name, count, each == category, category=each.slug)
            for each, count in facets.categories.items()
        ],
        "price": [
            link(
                budget_label(low, high), count, (low, high) == budget, min_price=low, max_price=high
            )
            for (low, high), count in facets.bands.items()
        ],
        "condition": [
            link(each.label, count, each == search.condition, condition=each.value)
            for each, count in facets.conditions.items()
        ],
        "place": [
            link(name, count, name.casefold() == place, place=name)
            for rank, (name, count) in enumerate(facets.places.items())
            if rank < PLACES_SHOWN or name.casefold() == place
        ],
        "ships": [link("Ships", facets.ships, search.ships, ships=True)] if facets.ships else [],
    }
