"""What is measured of one store, from its import to its chat."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import psutil

from bench.scale.big_store import Row, read_sources, write_listings
from bench.scale.timing import milliseconds, time_searches
from bench.store import processes
from bench.visiting import send, time_page
from chat.evaluation.playing import p95
from e2e.site import MANAGE, Site, SiteError

IMPORTED = 100_000
EMBEDDED = 8000
"""The most listings that the importer and the job runner get, which is enough to time them."""
READ = """import time; from market.search.keeper import save_stock
started = time.process_time(); save_stock(); print(time.process_time() - started)"""
WATCHED_SECONDS = 5
"""One round of the frequent jobs."""
BETWEEN_MESSAGES = 0.2

Figures = dict[str, str]


def stocking(site: Site, titles: Path, size: int) -> Figures:
    """It leaves a snapshot, as the job runner would."""
    with tempfile.TemporaryDirectory() as folder:
        imported, listings = min(size, IMPORTED), Path(folder, "listings.csv")
        write_listings(read_sources(titles), imported, listings)
        figures = _importing(site, listings, imported)
    _call(site, "add_listings", str(titles), size)
    _call(site, "lend_vectors", str(titles))
    seconds = site.manage("shell", "-c", READ).stdout.split()[-1]
    return figures | {"Reading the catalog with no snapshot, CPU": f"{float(seconds):.1f} s"}


def _importing(site: Site, listings: Path, size: int) -> Figures:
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
    return {f"Import of up to {IMPORTED:,}": f"{seconds:.1f} s, in {peak / 1e6:.0f} MB"}


def settled(site: Site, asked: Sequence[tuple[str, Row]]) -> Figures:
    site.stop()
    started = time.perf_counter()
    site.start()
    first = time_page(site, "/api/v1/listings?q=desk")
    figures = {
        "First search after a restart": f"{first:.2f} s",
        "From the command to its results": f"{time.perf_counter() - started:.1f} s",
        "Pending after a restart": str(pending(site)),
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
        "Memory of all processes / a worker's own": _memory(site),
        "The same memory on the demo catalog": _memory(demo),
    }


def embedding(
    site: Site, size: int, asked: Sequence[tuple[str, Row]], messages: Sequence[str]
) -> Figures:
    """A small store may be embedded before a figure is complete, and then goes without it."""

    def chat() -> list[float]:
        seconds = []
        for message in messages:
            time.sleep(BETWEEN_MESSAGES)  # So that each message finds the job runner at work.
            seconds.append(send(site, message).seconds)
        return seconds

    def next_batch() -> tuple[int, float]:
        before = pending(site)
        while (left := pending(site)) == before > 0:
            time.sleep(0.1)
        return left, time.perf_counter()

    quiet, figures = chat(), {}
    _call(site, "forget_vectors", min(EMBEDDED, size))
    before, started = next_batch()
    time.sleep(WATCHED_SECONDS)
    left, ended = next_batch()
    if left:
        figures["Embedded a second"] = f"{(before - left) / (ended - started):.0f}"
    busy = chat()
    was_busy_throughout = pending(site)
    timed = time_searches(site, asked[: len(asked) // 2])
    if pending(site):
        figures |= {f"{name}, while embedding": shown for name, shown in timed.summed_up()}
    site.wait_until_warm()
    if busy and was_busy_throughout:
        # The quiet ones before and after, since the machine's speed drifts.
        ratio = statistics.median(busy) / statistics.median(quiet + chat())
        figures["Chat median while embedding, times the quiet one"] = f"{ratio:.2f}"
    return figures


def _call(site: Site, name: str, *arguments: object) -> None:
    site.manage("shell", "-c", f"from bench.scale import filling; filling.{name}(*{arguments!r})")


def _memory(site: Site) -> str:
    """A page that processes share counts once, and a worker's own is what no file holds."""
    web = site.child("web")
    assert web
    whole = sum(process.memory_full_info().pss for process in processes(site))
    own = max(each.memory_info().rss - each.memory_info().shared for each in web.children())
    return f"{whole / 1e6:.0f} / {own / 1e6:.0f} MB"


def pending(site: Site) -> int:
    return int(site.status()["search"]["pending"])


def _busy(site: Site, seconds: float) -> float:
    """The share of one core that the site uses. PostgreSQL's own processes are not counted."""

    def used(process: psutil.Process) -> float:
        return float(sum(process.cpu_times()[:2]))

    before = {process: used(process) for process in processes(site)}
    time.sleep(seconds)
    return sum(used(process) - earlier for process, earlier in before.items()) / seconds
