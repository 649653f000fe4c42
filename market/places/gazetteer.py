"""The world's towns and the postcodes of the US, read from a file that ships with Parley.

The data is from GeoNames (geonames.org, CC BY 4.0), and `build.py` makes the file: a zip of rows
sorted by name, in blocks. A look-up inflates one block, so a web worker holds almost none of it.
"""

import io
import re
import unicodedata
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from market.places.distances import kilometres

FILE = Path(__file__).with_name("gazetteer.zip")
POSITIONS = np.dtype([("latitude", "<i2"), ("longitude", "<i2"), ("block", "<u2")])
"""Of every town, in hundredths of a degree."""

_LETTERS = str.maketrans(
    {"ø": "o", "đ": "d", "ð": "d", "ł": "l", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
    | dict.fromkeys("'’‘ʻ`", "")
)
_SHORT = {"saint": "st", "sankt": "st", "sainte": "ste", "mount": "mt", "fort": "ft"}
_INITIALS = re.compile(r"\b(\w)\.(?=\w\b)")


@dataclass(frozen=True, slots=True)
class Region:
    name: str
    """As it is written after a town: "CA", "Bavaria"."""
    country: str
    country_name: str
    currency: str
    spellings: frozenset[str]
    """Folded names and codes, the country's included."""


@dataclass(frozen=True, slots=True)
class Place:
    """A town, or a postcode in it."""

    key: str
    """The town's, which its postcodes share: its country and GeoNames id, as in "US-5378538"."""
    name: str
    region: Region
    latitude: float
    longitude: float
    population: int
    postcode: str = ""

    @property
    def town(self) -> str:
        repeats = self.name in self.region.name
        return f"{self.name}, {self.region.country_name if repeats else self.region.name}"

    @property
    def label(self) -> str:
        """For people to read, and to resolve again: "Oakland, CA", "Oakland, CA 94618"."""
        return f"{self.town} {self.postcode}".rstrip()

    def km_to(self, latitude: float, longitude: float) -> float:
        return float(kilometres(self.latitude, self.longitude, latitude, longitude))


def fold(text: str) -> str:
    """The spelling under which a name is filed."""
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_LETTERS))
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    words = re.findall(r"[^\W_]+", _INITIALS.sub(r"\1", plain.casefold()))
    return " ".join(_SHORT.get(word, word) for word in words)


@lru_cache(maxsize=4096)
def town_name(label: str) -> str:
    """Folded, and without its region."""
    return fold(label.partition(",")[0])


def named(name: str) -> list[Place]:
    """Every place filed under this folded name or postcode."""
    return [_place(row) for row in _rows_from(f"{name}\t")] if name else []


def starting_with(prefix: str) -> Iterator[Place]:
    """Those whose own name or postcode starts so."""
    return (_place(row) for row in _rows_from(prefix) if not row.endswith("\t*"))


def around(latitude: float, longitude: float, count: int) -> list[Place]:
    """The nearest towns within a degree to the north or south, in order."""
    towns = np.load(io.BytesIO(_member("positions.npy")))
    towns = towns[abs(towns["latitude"] / 100 - latitude) < 1]
    away = kilometres(latitude, longitude, towns["latitude"] / 100, towns["longitude"] / 100)
    blocks = set(towns["block"][away.argsort()[:count]].tolist())
    rows = (row for block in blocks for row in _block(block) if not row.endswith("\t*"))
    places = [place for place in map(_place, rows) if not place.postcode]
    away = kilometres(latitude, longitude, *positions(places))
    return [places[index] for index in away.argsort()[:count]]


def positions(places: Sequence[Place]) -> tuple[list[float], list[float]]:
    return [place.latitude for place in places], [place.longitude for place in places]


@cache
def region_names() -> frozenset[str]:
    return frozenset(name for region in _regions() for name in region.spellings)


def _rows_from(prefix: str) -> Iterator[str]:
    firsts = _first_rows()
    for number in range(max(bisect_right(firsts, prefix) - 1, 0), len(firsts)):
        rows = _block(number)
        for row in rows[bisect_left(rows, prefix) :]:
            if not row.startswith(prefix):
                return
            yield row


def _place(row: str) -> Place:
    filed, name, number, region, latitude, longitude, population = row.split("\t")[:7]
    within = _regions()[int(region)]
    return Place(
        key=f"{within.country}-{number}",
        name=name or filed.title(),
        region=within,
        latitude=int(latitude) / 1000,
        longitude=int(longitude) / 1000,
        population=int(population),
        postcode=filed if filed.isdigit() else "",
    )


@cache
def _regions() -> list[Region]:
    rows = (row.split("\t") for row in _lines("regions"))
    return [Region(row[0], row[1], row[2], row[3], frozenset(row[4:])) for row in rows]


@cache
def _first_rows() -> list[str]:
    return _lines("index")


@lru_cache(maxsize=16)
def _block(number: int) -> list[str]:
    return _lines(str(number))


def _lines(name: str) -> list[str]:
    return _member(name).decode().split("\n")


def _member(name: str) -> bytes:
    # Opened each time, because workers that were forked with it open would share its offset.
    with zipfile.ZipFile(FILE) as archive:
        return archive.read(name)
