"""What is measured of one store, from its import to its chat."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import psutil

from bench.scale.big_store import Row
from bench.scale.timing import milliseconds, time_searches
from bench.store import megabytes, processes
from bench.visiting import send, time_page
from chat.evaluation.playing import p95
from e2e.site import MANAGE, Site, SiteError

READ = """import time; from market.search.stock import save_stock
started = time.process_time(); save_stock(); print(time.process_time() - started)"""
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


def reading(site: Site) -> Figures:
    """It leaves a snapshot, as the job runner would, so that the site's processes need not read."""
    seconds = site.manage("shell", "-c", READ).stdout.split()[-1]
    return {"Reading the catalog with no snapshot, CPU": f"{float(seconds):.1f} s"}


def while_embedding(site: Site, asked: Sequence[tuple[str, Row]]) -> Figures:
    """A small store may be embedded before the chat's model is ready, and has no such figures."""
    site.wait_until(lambda: site.status()["local"]["state"] not in UNREADY, "the model", 900)
    # The job runner loads its model before it embeds.
    waiting = pending(site)
    site.wait_until(lambda: not waiting or pending(site) < waiting, "embedding to start", 900)
    if not (before := pending(site)):
        return {}
    started = time.perf_counter()
    while (left := pending(site)) and time.perf_counter() - started < WATCHED_SECONDS:
        time.sleep(0.25)
    figures = {"Embedded a second": f"{(before - left) / (time.perf_counter() - started):.0f}"}
    if left:
        timed = time_searches(site, asked[: len(asked) // 2])
        if pending(site):
            figures |= {f"{name}, while embedding": shown for name, shown in timed.summed_up()}
    return figures


def settled(site: Site, asked: Sequence[tuple[str, Row]]) -> Figures:
    site.restart()
    first = time_page(site, "/api/v1/listings?q=desk")
    figures = {
        "First search after a restart": f"{first:.1f} s",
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
        "Memory of all processes": f"{megabytes(site):.0f} MB",
        "Memory on the demo catalog": f"{megabytes(demo):.0f} MB",
    }


def pending(site: Site) -> int:
    return int(site.status()["search"]["pending"])


def _busy(site: Site, seconds: float) -> float:
    """The share of one core that the site uses. PostgreSQL's own processes are not counted."""

    def used(process: psutil.Process) -> float:
        return float(sum(process.cpu_times()[:2]))

    before = {process: used(process) for process in processes(site)}
    time.sleep(seconds)
    return sum(used(process) - earlier for process, earlier in before.items()) / seconds
