"""Which places a text could mean, before anything is known of the store."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from market.places import gazetteer
from market.places.gazetteer import Place, fold

MAX_WORDS = 20
DISTRICT_KM = 15
POSTCODE_KM = 50

_PARTS = re.compile(r"[,;/()|·•&]|\s[-–—]+\s?|[-–—]+\s|[–—]|\s(?:or|and|near|in)\s", re.I)
_POSTCODE = re.compile(r"\b([0-9]{5})(?:-[0-9]{4})?(?=\s*(?:$|[,;/()]|USA?\b))")
_AROUND_A_NAME = frozenset(
    fold(word)
    for word in (
        *("near", "in", "at", "pickup", "area", "greater", "downtown", "uptown", "midtown"),
        *("central", "centre", "center", "city", "north", "south", "east", "west"),
        *("ne", "nw", "se", "sw"),
    )
)
_DISTRICTS = frozenset(
    {"old town", "new town", "downtown", "uptown", "midtown", "university", "riverside"}
    | {"lakeside", "eastside", "westside", "northgate", "eastgate", "westgate"}
)
"""Any town may have one, though a few villages are called so too."""


@dataclass(frozen=True)
class Reading:
    places: tuple[Place, ...] = ()
    exact: bool = False
    """It gives the region, or two places that bear each other out."""
    doubtful: bool = False
    """It may mean no town: it names a state or a district too, or was trimmed, like "Bay Area"."""


@lru_cache(maxsize=256)
def read(text: str) -> Reading:
    if len(fold(text).split()) > MAX_WORDS:
        return Reading()
    code = _POSTCODE.search(text)
    postcodes = gazetteer.named(code[1]) if code else []
    towns = _with_regions(fold(text).split()) if not code else Reading()
    if not towns.places:
        towns = _by_parts(text)
    if not towns.places and not code and "-" in text:
        towns = replace(_by_parts(text.replace("-", ",")), doubtful=True)
    if not postcodes:
        return towns
    if not towns.places:
        # Other countries have postcodes of five digits too.
        rest = [word for word in fold(text).split() if not word.isdigit()]
        return Reading(tuple(postcodes) if not rest or _ends_in(rest, postcodes[0]) else ())
    agreed = any(_km(postcodes[0], town) < POSTCODE_KM for town in towns.places)
    return Reading(tuple(postcodes), exact=True) if agreed else towns


def _with_regions(words: list[str]) -> Reading:
    """A name, and then nothing but its region or country."""
    for end in range(len(words), 0, -1):
        name, rest = " ".join(words[:end]), words[end:]
        if rest and not _are_regions(rest, gazetteer.region_names()):
            continue
        places = [each for each in _towns(name) if _are_regions(rest, each.region.spellings)]
        if len(rest) == 1 and len(rest[0]) == 2:
            # "CA" is California before it is Canada.
            places = [each for each in places if each.region.name.lower() == rest[0]] or places
        if places:
            is_region = not rest and len(name) > 3 and name in gazetteer.region_names()
            is_district = not rest and name in _DISTRICTS
            return Reading(tuple(places), exact=bool(rest), doubtful=is_region or is_district)
    return Reading()


def _by_parts(text: str) -> Reading:
    """An address, or a town with its district: "12 Elm St, Oakland, CA", "Oakland - Rockridge"."""
    parts = [
        words
        for part in _PARTS.split(text)
        if (words := [word for word in fold(part).split() if not re.search("[0-9]", word)])
    ]
    regions: list[str] = []
    while len(parts) > 1 and _are_regions(parts[-1], gazetteer.region_names()):
        regions = parts.pop() + regions
    readings = [found for part in parts if (found := _trimmed(part, regions)).places]
    if regions:
        # A city that is its own region: "Kreuzberg, Berlin".
        name = " ".join(regions)
        cities = [t for t in _towns(name) if fold(t.name) == name and t.name in t.region.name]
        readings += [Reading(tuple(cities), exact=True)] if cities else []
    if len(readings) < 2:
        return readings[0] if readings else Reading()
    if whole := _around_a_district(readings):
        return Reading(whole, exact=True)
    if exact := [reading for reading in readings if reading.exact]:
        return exact[0]
    return Reading(tuple(dict.fromkeys(place for each in readings for place in each.places)))


def _trimmed(words: list[str], regions: list[str]) -> Reading:
    doubtful = False
    while words:
        if (found := _with_regions(words + regions)).places:
            return replace(found, doubtful=True) if doubtful else found
        doubtful = True
        if words[0] in _AROUND_A_NAME:
            words = words[1:]
        elif words[-1] in _AROUND_A_NAME:
            words = words[:-1]
        else:
            break
    return Reading()


def _around_a_district(readings: list[Reading]) -> tuple[Place, ...]:
    """The towns that one part names and that hold what another part names."""
    towns = (
        town
        for reading in readings
        for other in readings
        if other is not reading
        for town in reading.places
        for district in other.places
        if town.population > 3 * district.population and _km(town, district) < DISTRICT_KM
    )
    return tuple(dict.fromkeys(towns))


def _towns(name: str) -> list[Place]:
    return [] if name.isdigit() else gazetteer.named(name)


def _are_regions(words: list[str], names: frozenset[str]) -> bool:
    return not words or any(
        " ".join(words[:end]) in names and _are_regions(words[end:], names)
        for end in range(len(words), 0, -1)
    )


def _ends_in(words: list[str], place: Place) -> bool:
    return any(" ".join(words[start:]) in place.region.spellings for start in range(len(words)))


def _km(one: Place, other: Place) -> float:
    return one.km_to(other.latitude, other.longitude)
