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
    is_nested: bool = False


def facet_links(
    search: Search, facets: Facets, category: Category | None, url_of: Callable[[Search], str]
) -> dict[str, list[Link]]:
    def link(label: str, count: int, is_chosen: bool, **values: Any) -> Link:
        changes = {name: getattr(Search(), name) for name in values} if is_chosen else values
        return Link(label, url_of(search.but(**changes)), count, is_chosen)

    def category_link(each: Category, count: int) -> Link:
        """A second tap leads up a level."""
        chosen = (each.parent if each == category else each) or Category()
        other = search.but(category=chosen.slug)
        return Link(each.name, url_of(other), count, each == category, bool(each.parent))

    branch = category and (category.parent_id or category.pk)
    budget, place = (search.min_price, search.max_price), search.place.casefold()
    return {
        "category": [
            category_link(each, count)
            for each, count in facets.categories.items()
            if each.parent_id in (None, branch)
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
