"""Places as this store means them."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from rapidfuzz.distance import OSA

from market.listings.models import Listing
from market.places import gazetteer
from market.places.choosing import Spot, choose, scores, settle
from market.places.distances import KILOMETRES, MILES, Unit
from market.places.gazetteer import Place
from market.places.reading import read

RECENT = 500
"""So many of the newest placed listings say where the store is."""
MILE_COUNTRIES = {"US": "USD", "GB": "GBP", "LR": "LRD", "MM": "MMK"}
MAX_KM_TO_A_TOWN = 100
SHORTEST_SLIP = 5
ALIKE = 0.8
"""One wrong letter in five."""


def resolve(text: str, *, besides: int | None = None) -> Place | None:
    """The town or postcode that a text names. `besides` is the listing that it is for."""
    reading = read(text)
    if reading.exact and len(reading.places) == 1:
        return reading.places[0]
    return choose(reading, _spots(besides)) if reading.places else None


def resolve_all(texts: Iterable[str]) -> dict[str, Place | None]:
    """The places of listings that arrive together, which help to settle one another."""
    counts = Counter(texts)
    return settle(counts, _spots() if any(counts) else [])


def position_fields(place: Place | None) -> dict[str, Any]:
    """What a listing stores of its place, beside the seller's own words."""
    if place is None:
        return {"latitude": None, "longitude": None, "town_key": "", "town": ""}
    position = {"latitude": place.latitude, "longitude": place.longitude}
    return position | {"town_key": place.key, "town": place.town}


def locate(text: str, *, besides: int | None = None) -> dict[str, Any]:
    return position_fields(resolve(text, besides=besides))


def suggest(typed: str, limit: int = 8) -> list[Place]:
    """For a field that is being typed in, the likeliest first."""
    name, _, region = (gazetteer.fold(part) for part in typed.partition(","))
    if len(name) < 3 and not read(typed).places:
        return []
    begun = gazetteer.starting_with(name) if len(name) >= 3 else ()
    places = [
        place
        for place in begun
        if any(spelling.startswith(region) for spelling in place.region.spellings)
    ]
    spots = _spots()
    places = sorted(places, key=lambda place: -place.population)[:2000]
    ranked = [places[index] for index in (-scores(places, spots)).argsort()] if places else []
    meant = None if region and ranked else choose(read(typed), spots)
    by_label: dict[str, Place] = {}
    for place in [meant, *ranked] if meant and meant not in places else ranked:
        by_label.setdefault(place.label, place)
    return list(by_label.values())[:limit]


def respelt(text: str) -> str:
    """The store's town that an unknown name is a slip for, or the start of. Or else the text."""
    if len(name := gazetteer.fold(text)) < SHORTEST_SLIP or resolve(text):
        return text
    towns = set(_recent().values_list("town", flat=True))
    names = {town: gazetteer.town_name(town) for town in towns}
    alike = [
        town
        for town, its in names.items()
        if its.startswith(name) or OSA.normalized_similarity(name, its) >= ALIKE
    ]
    return alike[0] if len(alike) == 1 else text


def town_at(latitude: float, longitude: float) -> Place | None:
    """The nearest town whose label leads back to it."""
    for town in gazetteer.around(latitude, longitude, 5):
        if town.km_to(latitude, longitude) < MAX_KM_TO_A_TOWN and resolve(town.label) == town:
            return town
    return None


def distance_unit() -> Unit:
    """Miles where both the currency and most of the listings are of a country that uses them."""
    if settings.PARLEY_CURRENCY not in MILE_COUNTRIES.values():
        return KILOMETRES
    lead = sum(spot.weight * (1 if spot.country in MILE_COUNTRIES else -1) for spot in _spots())
    return MILES if lead >= 0 else KILOMETRES


def format_distance(km: float) -> str:
    """As in "4 mi" or "7 km". For many distances, ask for `distance_unit` once."""
    return distance_unit().write(km)


def _recent() -> QuerySet[Listing]:
    return Listing.objects.filter(latitude__isnull=False).order_by("-id")[:RECENT]


def _spots(besides: int | None = None) -> list[Spot]:
    rows = _recent().values_list("id", "latitude", "longitude", "town_key")
    counts = Counter((north, east, key[:2]) for pk, north, east, key in rows if pk != besides)
    return [
        Spot(north, east, country, count)
        for (north, east, country), count in counts.items()
        if north is not None and east is not None
    ]
