"""Timed requests to a served site, as its visitors would make them."""

import random
import statistics
import threading
import time
import urllib.error
import urllib.request
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from chat.evaluation.cases import OWN_CASES, read_cases
from chat.evaluation.playing import p95
from e2e.site import Site

HTTP = urllib.request.build_opener(urllib.request.ProxyHandler({}))
"""All that is measured is on this machine, whatever proxy the environment names."""
SUMMARY = ("Answered", "Median", "p95", "Slowest")
_WARM_UP = 8


class Answer(NamedTuple):
    by: str
    """The tier, or the status of a refusal."""
    seconds: float


def some_messages(most: int | None = None) -> list[str]:
    """From the project's cases, in an order that is the same for every run."""
    said = [case["say"] for case in read_cases(OWN_CASES)]
    return random.Random(1).sample(said, len(said[:most]))


def timed(request: Callable[[], str]) -> Answer:
    started = time.perf_counter()
    try:
        by = request()
    except urllib.error.HTTPError as error:
        by = f"HTTP {error.code}"
    except OSError:
        by = "unanswered"
    return Answer(by, time.perf_counter() - started)


def send(site: Site, message: str) -> Answer:
    return timed(lambda: site.say(message)["tier"])


def together(ask: Callable[[str], Answer], messages: Sequence[str]) -> list[Answer]:
    start = threading.Barrier(len(messages))

    def on_the_signal(message: str) -> Answer:
        start.wait()
        return ask(message)

    with ThreadPoolExecutor(len(messages)) as pool:
        return list(pool.map(on_the_signal, messages))


def warm_up(site: Site) -> None:
    """Several at once, to reach every worker: each loads search and templates on first use."""

    def visit(message: str) -> Answer:
        time_page(site, "/browse/")
        return send(site, message)

    site.wait_until_warm()
    together(visit, [f"any toasters with {slots} slots?" for slots in range(2, 2 + _WARM_UP)])


def summed_up(answers: Sequence[Answer]) -> list[str]:
    """The cells under `SUMMARY`."""
    seconds = [answer.seconds for answer in answers]
    counts = Counter(answer.by for answer in answers).most_common()
    figures = (statistics.median(seconds), p95(seconds), max(seconds))
    return [", ".join(f"{n} {by}" for by, n in counts), *(f"{s:.3f} s" for s in figures)]


def time_page(site: Site, path: str) -> float:
    started = time.perf_counter()
    with HTTP.open(site.url + path, timeout=60) as response:
        response.read()
    return time.perf_counter() - started


def listing_ids(site: Site) -> dict[str, int]:
    """By SKU."""
    ids, cursor = dict[str, int](), ""
    while cursor is not None:
        page = site.get(f"/api/v1/listings?limit=100&cursor={cursor}")
        ids |= {card["sku"]: card["id"] for card in page["results"]}
        cursor = page["next"]
    return ids
