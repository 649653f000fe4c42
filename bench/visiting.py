"""Timed requests to a served site, as its visitors would make them."""

import random
import time
import urllib.error
import urllib.request
from typing import NamedTuple

from chat.evaluation.cases import OWN_CASES, read_cases
from e2e.site import Site

HTTP = urllib.request.build_opener(urllib.request.ProxyHandler({}))
"""All that is measured is on this machine, whatever proxy the environment names."""


class Answer(NamedTuple):
    by: str
    """The tier, or the status of a refusal."""
    seconds: float


def some_messages(most: int | None = None) -> list[str]:
    """From the project's cases, in an order that is the same for every run."""
    said = [case["say"] for case in read_cases(OWN_CASES)]
    return random.Random(1).sample(said, len(said[:most]))


def send(site: Site, message: str) -> Answer:
    started = time.perf_counter()
    try:
        by = site.say(message)["tier"]
    except urllib.error.HTTPError as error:
        by = f"HTTP {error.code}"
    return Answer(by, time.perf_counter() - started)


def time_page(site: Site, path: str) -> float:
    started = time.perf_counter()
    with HTTP.open(site.url + path, timeout=60) as response:
        response.read()
    return time.perf_counter() - started
