"""A search written as query parameters, and read back whole."""

from collections.abc import Mapping
from typing import Any

from django.urls import reverse

from market.browsing.forms import BrowseForm
from market.core.errors import Refused
from market.core.money import plain_amount
from market.search import Search

Parameters = dict[str, str | list[str]]


def parameters_of(search: Search) -> Parameters:
    """One spelling for each search. Saved searches are stored in it, so names never change."""
    reads_back = Search.parse(search.query) == Search(query=search.query)
    radius = search.radius_km if search.near else None
    written: Parameters = {
        "q": search.query,
        "literal": "" if reads_back else "on",
        "required": list(search.required),
        "excluded": list(search.excluded),
        "category": search.category,
        "field": list(search.fields),
        "unstated": "on" if search.unstated and search.fields else "",
        "min_price": plain_amount(search.min_price) if search.min_price else "",
        "max_price": "" if search.max_price is None else plain_amount(search.max_price),
        "condition": search.condition,
        "place": search.place,
        "near": list(search.near),
        "radius_km": "" if radius is None else f"{radius:g}",
        "ships": "on" if search.ships else "",
        "sort": search.sort or "",
    }
    return {name: value for name, value in written.items() if value}


def search_from(parameters: Mapping[str, Any]) -> Search:
    form = BrowseForm(parameters)
    if not form.is_valid():
        name, errors = next(iter(form.errors.items()))
        raise Refused(f"{form[name].label}: {errors[0]}")
    return form.search()


def browse_url(search: Search) -> str:
    return reverse("market:browse", query=parameters_of(search))


def save_search_url(search: Search) -> str:
    """Of the page on which a visitor confirms that they want alerts for it."""
    return reverse("watching:save_search", query=parameters_of(search.but(sort=None)))
