"""Shoppers who all order, cancel and browse at once, on SQLite: python -m bench.writers"""

import argparse
import sqlite3
import statistics
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from decimal import Decimal
from typing import Any

import httpx2

from bench.figures import table
from bench.load import meanwhile
from bench.store import shared_site
from chat.evaluation.playing import p95
from e2e.site import Site
from parley.data_dir import DATABASE

CSRF = "a" * 32
SAMPLE_SECONDS = 0.05

Timings = defaultdict[str, list[tuple[int, float]]]


def shopper(site: Site, number: int) -> tuple[httpx2.Client, int]:
    """Signed in and with a token, and the listing that they alone want."""
    from django.contrib.auth.models import User
    from django.test import Client

    from market.api.models import Scope
    from market.api.services import create_token
    from market.listings.models import Listing

    buyer, seller = (User.objects.create(username=f"{side}{number}") for side in "bs")
    listing = Listing.objects.create(seller=seller, title=f"Lamp {number}", price=Decimal(20))
    _, secret = create_token(user=buyer, name="bench", scopes=list(Scope))
    (browser := Client()).force_login(buyer)
    cookies = {"sessionid": browser.cookies["sessionid"].value, "csrftoken": CSRF}
    headers = {"X-CSRFToken": CSRF, "Authorization": f"Bearer {secret}"}
    options: dict[str, Any] = {"timeout": 90, "trust_env": False, "verify": False}
    return httpx2.Client(base_url=site.url, cookies=cookies, headers=headers, **options), listing.pk


def shop(client: httpx2.Client, listing: int, until: float, timings: Timings) -> None:
    def timed(name: str, method: str, path: str, **body: Any) -> httpx2.Response:
        response = client.request(method, path, **body)
        timings[name].append((response.status_code, response.elapsed.total_seconds()))
        return response

    while time.monotonic() < until:
        form = {"price": "20", "delivery": "pickup"}
        placed = timed("Order", "POST", f"/listings/{listing}/checkout/", data=form)
        timed("Browse", "GET", "/browse/")
        if order := placed.headers.get("Location"):
            timed("Cancel by the API", "POST", f"/api/v1{order}steps", json={"step": "cancel"})


def is_locked(site: Site) -> bool:
    with closing(sqlite3.connect(site.data_dir / DATABASE, timeout=0)) as database:
        try:
            database.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return True
        return False


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.writers", description=__doc__)
    parser.add_argument("--clients", type=int, default=96)
    parser.add_argument("--seconds", type=float, default=20)
    options = parser.parse_args()
    timings: Timings = defaultdict(list)
    samples: list[bool] = []
    with shared_site({"PARLEY_LOCAL_MODEL": "off"}) as site:
        shoppers = [shopper(site, number) for number in range(options.clients)]
        site.wait_until_warm()
        started = time.monotonic()
        with (
            meanwhile(lambda: samples.append(is_locked(site)), SAMPLE_SECONDS),
            ThreadPoolExecutor(options.clients) as pool,
        ):
            until = started + options.seconds
            list(pool.map(lambda each: shop(each[0], each[1], until, timings), shoppers))
        rate = sum(map(len, timings.values())) / (time.monotonic() - started)

    def cells(answers: list[tuple[int, float]]) -> list[str]:
        statuses, seconds = zip(*answers, strict=True)
        counts = ", ".join(f"{n} HTTP {status}" for status, n in Counter(statuses).most_common())
        figures = (statistics.median(seconds), p95(seconds), max(seconds))
        return [counts, *(f"{figure:.1f} s" for figure in figures)]

    header = ("", "Answered", "Median", "p95", "Slowest")
    print(table(header, ([name, *cells(answers)] for name, answers in timings.items())))
    print(f"{rate:.1f} requests a second. The lock was held {statistics.mean(samples):.0%}.")


if __name__ == "__main__":
    main()
