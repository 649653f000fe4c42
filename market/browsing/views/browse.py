"""The page on which the catalog is searched, narrowed and sorted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from market.accounts.visitors import (
    current_visitor,
    existing_visitor,
    remember_place,
    remembered_place,
)
from market.browsing import parameters_of, parts_of
from market.browsing.facet_links import facet_links
from market.browsing.field_filters import field_filters
from market.browsing.forms import MAX_RADIUS_KM, BrowseForm
from market.core.forms import ids_in
from market.core.http import page_of
from market.listings import places, queries
from market.listings.comparison import MAX_COMPARED
from market.listings.models import Listing
from market.places.distances import Unit
from market.places.gazetteer import Place
from market.search import Results, Search, search_listings, search_with_facets

PAGE_SIZE = 24


@dataclass(frozen=True)
class Card:
    listing: Listing
    distance: str


@require_safe
def browse(request: HttpRequest) -> HttpResponse:
    form, unit = BrowseForm(request.GET), places.distance_unit()
    is_valid = form.is_valid()
    picked = queries.listings_by_id(ids_in(request.GET, "listing")[:MAX_COMPARED])
    context = {"form": form, "radii": form.radii(unit), "picked": picked}
    if is_valid:
        context |= _found(request, form.search(), unit, picked)
    return render(request, "market/browse.html", context, status=200 if is_valid else 400)


def _found(
    request: HttpRequest, search: Search, unit: Unit, picked: list[Listing]
) -> dict[str, Any]:
    def url_of(other: Search) -> str:
        ticks = {"listing": [listing.pk for listing in picked]}
        return reverse("market:browse", query=parameters_of(other) | ticks)

    named = [place for text in search.near if (place := places.resolve(text))]
    _remember(request, search, named)
    home = None if named else places.resolve(remembered_place(existing_visitor(request)))
    origins = [home] if home else named

    results, facets = search_with_facets(search)
    page = page_of(request, range(results.count), PAGE_SIZE)
    offset = (page.number - 1) * PAGE_SIZE
    if home and search.sort == "distance":
        ids = _nearest_first(search, results, home, offset)
    else:
        ids = results.ids(offset, PAGE_SIZE)
    near_ids = [] if page.has_next() else results.near_ids(0, PAGE_SIZE)
    shown = queries.listings_by_id(ids + near_ids)
    cards = [Card(listing, _distance(listing, origins, unit)) for listing in shown]

    category = next(iter(queries.categories_named(search.category)), None)
    applied = [part for part in parts_of(search) if part.name not in ("query", "sort")]
    return {
        "search": search,
        "page": page,
        "matches": [card for card in cards if card.listing.pk in ids],
        "near_misses": [card for card in cards if card.listing.pk in near_ids],
        "near_heading": results.near_heading if near_ids else "",
        "category": category,
        "links": facet_links(search, facets, category, url_of),
        "field_filters": field_filters(search, facets, url_of),
        "unstated": results.unstated_count,
        "with_unstated": url_of(search.but(unstated=True)),
        "applied": [(part.label, url_of(part.without)) for part in applied],
        "cleared": url_of(Search(query=search.query, sort=search.sort)),
        "unknown_places": [
            (text, url_of(search.but(near=(), place=text)) if text in facets.places else "")
            for text in results.unknown_places
        ],
        "needs_place": search.sort == "distance" and not origins and not search.near,
        "home": home,
        "near_home": url_of(search.but(near=(home.label,))) if home else "",
        "picked_elsewhere": [listing for listing in picked if listing not in shown],
        "max_compared": MAX_COMPARED,
    }


def _remember(request: HttpRequest, search: Search, named: list[Place]) -> None:
    """A link from another site says where its writer is, and "in a town" where the thing is."""
    is_theirs = request.headers.get("Sec-Fetch-Site") != "cross-site" and search.radius_km != 0
    if is_theirs and len(named) == 1:
        remember_place(visitor=current_visitor(request), place=named[0])


def _nearest_first(search: Search, results: Results, home: Place, offset: int) -> list[int]:
    """A page of every match, those without a position last: an order must not narrow the search."""
    placed = search_listings(search.but(near=(home.label,), radius_km=MAX_RADIUS_KM))
    if offset + PAGE_SIZE <= placed.count:
        return placed.ids(offset, PAGE_SIZE)
    every = dict.fromkeys(placed.ids(0, placed.count) + results.ids(0, results.count))
    return list(every)[offset : offset + PAGE_SIZE]


def _distance(listing: Listing, origins: Sequence[Place], unit: Unit) -> str:
    if not origins or listing.latitude is None or listing.longitude is None:
        return ""
    return unit.write(min(each.km_to(listing.latitude, listing.longitude) for each in origins))
