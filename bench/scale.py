"""Import, search and chat as the catalog grows: python -m bench.scale TITLES.csv"""

import argparse
import itertools
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import psycopg

from bench.big_store import Row, read_rows, searches, write_listings
from bench.figures import p95, table
from bench.load import send
from bench.store import megabytes, processes
from bench.timing import milliseconds, time_page, time_searches
from chat.evaluation.playing import OWN_CASES, read_cases
from e2e.site import MANAGE, Site, SiteError

SETTINGS = {"PARLEY_CHAT_RATE": "0"}
UNREADY = ("loading", "priming")
WATCHED_SECONDS = 5
"""One round of the frequent jobs."""

Figures = dict[str, str]


def importing(site: Site, listings: Path, size: int) -> Figures:
    site.manage("migrate")
    arguments = ("import_listings", str(listings), "--seller", "shop", "--json")
    started = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, MANAGE, *arguments], env=site.env, stdout=subprocess.PIPE, text=True
    ) as process:
        assert process.stdout
        output = process.stdout.read()
        _, failed, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    if failed or json.loads(output.splitlines()[-1])["created"] != size:
        raise SiteError(f"The import did not create {size} listings: {output[-500:]}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return {"Import": f"{seconds:.1f} s", "Import, peak memory": f"{peak / 1e6:.0f} MB"}


def while_embedding(site: Site, asked: Sequence[tuple[str, Row]]) -> Figures:
    """A small store may be embedded before the chat's model is ready, and has no such figures."""
    site.wait_until(lambda: site.status()["local"]["state"] not in UNREADY, "the model", 900)
    if not (before := _pending(site)):
        return {}
    started = time.perf_counter()
    while (left := _pending(site)) and time.perf_counter() - started < WATCHED_SECONDS:
        time.sleep(0.25)
    figures = {"Embedded a second": f"{(before - left) / (time.perf_counter() - started):.0f}"}
    if left:
        timed = time_searches(site, asked)
        if _pending(site):
            figures |= {f"{name}, while embedding": shown for name, shown in timed.summed_up()}
    return figures


def settled(site: Site, asked: Sequence[tuple[str, Row]]) -> Figures:
    site.restart()
    first = time_page(site, "/api/v1/listings?q=desk")
    figures = {
        "First search after a restart": f"{first:.1f} s",
        "Pending after a restart": str(_pending(site)),
    }
    site.wait_until_warm()
    site.wait_until(lambda: _busy(site, 1) < 0.2, "the site to be idle")
    figures["Idle, share of a core"] = f"{_busy(site, WATCHED_SECONDS):.1%}"
    timed = time_searches(site, asked)
    figures |= timed.summed_up()
    figures |= {f"p95 of both: {sort}": shown for sort, shown in timed.by_sort()}
    for name, path in (("Home page", "/"), ("Status", "/api/v1/status")):
        seconds = [time_page(site, path) for _ in range(15)]
        figures[f"{name}, median"] = milliseconds(statistics.median(seconds))
    return figures


def chatting(site: Site, demo: Site, messages: Sequence[str]) -> Figures:
    seconds: dict[Site, list[float]] = {site: [], demo: []}
    tiers = Counter[str]()
    for number, message in enumerate(messages):
        for each in (site, demo) if number % 2 else (demo, site):
            answer = send(each, message)
            tiers[answer.by] += 1
            seconds[each].append(answer.seconds)
    here, there = (statistics.median(seconds[each]) for each in (site, demo))
    return {
        "Chat median / p95": f"{here:.3f} / {p95(seconds[site]):.3f} s",
        "The same on the demo catalog": f"{there:.3f} / {p95(seconds[demo]):.3f} s",
        "Chat median, times the demo's": f"{here / there:.2f}",
        "Both were answered by": ", ".join(f"{n} {by}" for by, n in tiers.most_common()),
        "Prefix tokens": str(site.status()["local"]["prefix_tokens"]),
        "Memory of all processes": f"{megabytes(site):.0f} MB",
        "Memory on the demo catalog": f"{megabytes(demo):.0f} MB",
    }


def _pending(site: Site) -> int:
    return int(site.status()["search"]["pending"])


def _busy(site: Site, seconds: float) -> float:
    """The share of one core that the site uses. PostgreSQL's own processes are not counted."""

    def used(process: psutil.Process) -> float:
        return float(sum(process.cpu_times()[:2]))

    before = {process: used(process) for process in processes(site)}
    time.sleep(seconds)
    return sum(used(process) - earlier for process, earlier in before.items()) / seconds


@contextmanager
def new_store(server_url: str) -> Iterator[dict[str, str]]:
    """The settings for an empty store: on PostgreSQL, a database that is dropped afterwards."""
    if not server_url:
        yield SETTINGS
        return
    name = f"parley_scale_{os.getpid()}"
    with psycopg.connect(server_url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield SETTINGS | {"DATABASE_URL": urlsplit(server_url)._replace(path=name).geturl()}
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.scale", description=__doc__)
    add = parser.add_argument
    add("titles", type=Path, help="Has a title column, and perhaps price, category, description.")
    add("--queries", type=Path, help="A CSV or TSV file with a query column.")
    add("--sizes", type=int, nargs="+", default=[1000, 10_000, 100_000])
    add("--database-url", help="A PostgreSQL server to measure too. Needs CREATEDB.")
    add("--searches", type=int, default=200, help="Each goes to the API and to the browse page.")
    add("--messages", type=int, default=40, help="Each goes to this store and to the demo.")
    add("--embed-all", action="store_true", help="Wait for every listing's own embedding.")
    options = parser.parse_args()
    try:
        sources = [row for row in read_rows(options.titles) if row["title"].strip()]
        typed = [row["query"] for row in read_rows(options.queries)] if options.queries else []
    except KeyError as error:
        parser.error(f"The file has no {error} column.")
    except (OSError, UnicodeError) as error:
        parser.error(str(error))
    if not sources:
        parser.error(f"{options.titles} has no titles.")
    asked = list(itertools.islice(searches(sources, typed), options.searches))
    said = [case["say"] for case in read_cases(OWN_CASES)]
    messages = random.Random(1).sample(said, min(options.messages, len(said)))
    servers = {"SQLite": ""} | ({"PostgreSQL": url} if (url := options.database_url) else {})

    def measure(site: Site, listings: Path, size: int) -> Figures:
        figures = importing(site, listings, size)
        with site:
            figures |= while_embedding(site, asked)
            if _pending(site) and not options.embed_all:
                site.manage("shell", "-c", "import bench.big_store as b; b.lend_vectors()")
            site.wait_until_warm(timeout=900 + size / 10)
            return figures | settled(site, asked) | chatting(site, demo, messages)

    with tempfile.TemporaryDirectory() as folder, Site(SETTINGS) as demo:
        demo.wait_until_warm()
        for database, server_url in servers.items():
            columns = {}
            for size in options.sizes:
                print(f"{database}, {size:,} listings...", file=sys.stderr, flush=True)
                write_listings(sources, size, listings := Path(folder, "listings.csv"))
                with new_store(server_url) as settings:
                    columns[f"{size:,}"] = measure(Site(settings, demo=False), listings, size)
                print(columns[f"{size:,}"], file=sys.stderr, flush=True)
            names = max(columns.values(), key=len)
            rows = ([name, *(each.get(name, "") for each in columns.values())] for name in names)
            print(table((database, *columns), rows), flush=True)


if __name__ == "__main__":
    main()
