"""Timing searches through HTTP, on the API and on the browse page with its facets."""

import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from bench.scale.big_store import Row
from bench.visiting import time_page
from chat.evaluation.playing import p95
from e2e.site import Site

PAGE_SIZE = 24


@dataclass(frozen=True)
class Timed:
    sorts: list[str]
    api: list[float]
    browse: list[float]

    def summed_up(self) -> Iterator[tuple[str, str]]:
        for name, seconds in (("API search", self.api), ("Browse page", self.browse)):
            middle = 1000 * statistics.median(seconds)
            yield f"{name} median / p95", f"{middle:.0f} / {milliseconds(p95(seconds))}"

    def by_sort(self) -> Iterator[tuple[str, str]]:
        seconds: dict[str, list[float]] = defaultdict(list)
        for sort, *both in zip(self.sorts, self.api, self.browse, strict=True):
            seconds[sort] += both
        return ((sort.lower(), milliseconds(p95(each))) for sort, each in seconds.items())


def time_searches(site: Site, asked: Sequence[tuple[str, Row]]) -> Timed:
    api = [time_page(site, f"/api/v1/listings?{_for_api(search)}") for _, search in asked]
    browse = [time_page(site, f"/browse/?{urlencode(search)}") for _, search in asked]
    return Timed([sort for sort, _ in asked], api, browse)


def milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:.0f} ms"


def _for_api(search: Row) -> str:
    """A deep page's cursor names a listing that is not there, which is the slowest case."""
    parameters = {name: value for name, value in search.items() if value and name != "page"}
    if page := search.get("page"):
        parameters["cursor"] = f"{int(page) * PAGE_SIZE}-0"
    return urlencode(parameters | {"limit": str(PAGE_SIZE)})
