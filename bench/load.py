"""The chat under crowds, churn, a restart and a long run."""

import argparse
import itertools
import random
import statistics
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from bench.figures import table
from bench.store import megabytes, shared_site
from bench.visiting import Answer, send, some_messages, time_page
from chat.evaluation.playing import p95
from e2e.site import Site

ROUNDS = 4
CROWD, FLOOD = 16, 200
CHANGE_SECONDS = 2
PAGE_SECONDS = 0.2

Messages = Callable[[int], list[str]]


def together(site: Site, messages: Sequence[str]) -> list[Answer]:
    start = threading.Barrier(len(messages))

    def on_the_signal(message: str) -> Answer:
        start.wait()
        return send(site, message)

    with ThreadPoolExecutor(len(messages)) as pool:
        return list(pool.map(on_the_signal, messages))


@contextmanager
def meanwhile(work: Callable[[], object], seconds: float) -> Iterator[None]:
    done = threading.Event()

    def repeat() -> None:
        work()
        while not done.wait(seconds):
            work()

    with ThreadPoolExecutor(1) as pool:
        repeating = pool.submit(repeat)
        try:
            yield
        finally:
            done.set()
        repeating.result()


def summed_up(rows: dict[str, list[Answer]]) -> str:
    def cells(answers: list[Answer]) -> list[str]:
        seconds = [answer.seconds for answer in answers]
        counts = Counter(answer.by for answer in answers).most_common()
        figures = (statistics.median(seconds), p95(seconds), max(seconds))
        return [", ".join(f"{n} {by}" for by, n in counts), *(f"{s:.2f} s" for s in figures)]

    header = ("", "Answered", "Median", "p95", "Slowest")
    return table(header, ([name, *cells(answers)] for name, answers in rows.items()))


def crowd(site: Site, messages: Messages) -> str:
    alone, bursts = list[Answer](), list[list[Answer]]()
    for _ in range(ROUNDS):
        batch = messages(CROWD)
        alone += [send(site, message) for message in batch]
        bursts.append(together(site, batch))
    serial = len(alone) / sum(answer.seconds for answer in alone)
    shared = len(alone) / sum(max(answer.seconds for answer in burst) for burst in bursts)
    rows = {"One at a time": alone, f"{CROWD} at once": list(itertools.chain(*bursts))}
    return (
        f"{summed_up(rows)}\nMessages a second: {serial:.1f} one at a time, {shared:.1f} at once.\n"
    )


def flood(site: Site, messages: Messages) -> str:
    pages: list[Answer] = []

    def read_a_page() -> None:
        pages.append(Answer("HTTP 200", time_page(site, "/browse/")))

    with meanwhile(read_a_page, PAGE_SECONDS):
        answers = together(site, messages(FLOOD))
    return summed_up({f"{FLOOD} at once": answers, "A page, meanwhile": pages})


def churn(site: Site, messages: Messages) -> str:
    from chat.monitor.models import Priming
    from market.listings.models import Listing

    chance, ids = random.Random(1), list(Listing.objects.values_list("pk", flat=True))

    def change() -> None:
        """Any line of the prompt is as likely, so half of the listings are read again."""
        Listing.objects.filter(pk=chance.choice(ids)).update(price=chance.randrange(5, 500))

    quiet, changing, before = list[Answer](), list[Answer](), Priming.objects.count()
    for _ in range(ROUNDS):
        batch = messages(30)
        quiet += [send(site, message) for message in batch]
        with meanwhile(change, CHANGE_SECONDS):
            changing += [send(site, message) for message in batch]
        site.wait_until_warm()
    ratio = p95([a.seconds for a in changing]) / p95([a.seconds for a in quiet])
    rows = {"Quiet": quiet, f"A change every {CHANGE_SECONDS} s": changing}
    primings = Priming.objects.count() - before
    return f"{summed_up(rows)}\nThe p95 is {ratio:.2f} times the quiet one. Primings: {primings}.\n"


def restart(site: Site, messages: Messages) -> str:
    from chat.monitor.models import Priming

    def forget(snapshot: bool) -> None:
        if not snapshot:
            for path in site.data_dir.glob("prefix-*"):
                path.unlink()

    def model_process(snapshot: bool) -> tuple[float, float]:
        forget(snapshot)
        old = site.child("run_model")
        assert old
        old.kill()
        site.wait_until(lambda: site.child("run_model") not in (None, old), "a new model process")
        started = time.perf_counter()
        site.wait_until(lambda: site.status()["local"]["state"] != "error", "it to listen")
        site.wait_until_warm()
        seconds, priming = time.perf_counter() - started, Priming.objects.latest("pk")
        assert priming.source == ("snapshot" if snapshot else "read")
        return priming.seconds, seconds

    def whole_site(snapshot: bool) -> float:
        site.stop()
        forget(snapshot)
        started = time.perf_counter()
        site.start()
        site.wait_until_warm()
        return time.perf_counter() - started

    runs = [[(whole_site(s), *model_process(s)) for s in (False, True)] for _ in range(3)]
    rows = []
    for place, name in ((1, "The priming"), (2, "The model process"), (0, "The whole site")):
        first, again = (statistics.median(run[i][place] for run in runs) for i in (0, 1))
        rows.append((name, f"{first:.2f} s", f"{again:.2f} s", f"{first / again:.1f}"))
    return table(("From start to warm", "No snapshot", "Restart", "Ratio"), rows)


def memory(site: Site, messages: Messages) -> str:
    sizes, tiers = {0: megabytes(site)}, Counter[str]()
    with ThreadPoolExecutor(CROWD // 2) as pool:
        for sent in range(400, 2001, 400):
            tiers.update(a.by for a in pool.map(lambda message: send(site, message), messages(400)))
            sizes[sent] = megabytes(site)
    shown = table(("Messages", *map(str, sizes)), [("MB", *(f"{n:.0f}" for n in sizes.values()))])
    return f"{shown}\nAnswered by {', '.join(f'{by}: {n}' for by, n in tiers.items())}.\n"


PARTS = {part.__name__: part for part in (crowd, flood, churn, restart, memory)}


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.load", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    names = parser.parse_args().only
    supply = itertools.cycle(some_messages())

    def messages(count: int) -> list[str]:
        return list(itertools.islice(supply, count))

    with shared_site() as site:
        for name in names:
            site.wait_until_warm()
            print(PARTS[name](site, messages), flush=True)


if __name__ == "__main__":
    main()
