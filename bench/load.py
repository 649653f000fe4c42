"""The chat under a flood, a changing catalog, a restart and a long run."""

import argparse
import itertools
import random
import statistics
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

from django.conf import settings

from bench.figures import table
from bench.store import UNLIMITED, megabytes, shared_site
from bench.visiting import SUMMARY, Answer, send, summed_up, time_page, timed, together, warm_up
from chat.evaluation.cases import CONVERSATIONS, OWN_CASES, read_cases
from chat.evaluation.playing import p95
from e2e.site import Site
from training.rows import read_rows

FLOOD, FLOODS = 200, 2
PAGE_SECONDS, FEWEST_PAGES = 0.2, 100
CHANGE_SECONDS, ROUND_SECONDS, ROUNDS = 2, 10, 4


def distinct_messages() -> list[str]:
    """Those of the project's cases, and then, since they are too few, those of its training."""
    cases = [*read_cases(OWN_CASES), *read_cases(CONVERSATIONS)]
    own = [message for case in cases for message in (*case.get("before", ()), case["say"])]
    trained = [row.message for row in read_rows() if "{" not in row.message]
    for messages in (own, trained):
        random.Random(1).shuffle(messages)
    return list({message.casefold(): message for message in own + trained}.values())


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


def flood(site: Site, messages: Iterator[str]) -> str:
    def read_a_page() -> str:
        time_page(site, "/browse/")
        return "HTTP 200"

    floods, pages = list[list[Answer]](), list[Future[Answer]]()
    # Each page has a thread, so that a slow one does not put off those that would be slow too.
    with ThreadPoolExecutor(FLOOD) as readers:
        while len(floods) < FLOODS or len(pages) < FEWEST_PAGES:
            with meanwhile(lambda: pages.append(readers.submit(timed, read_a_page)), PAGE_SECONDS):
                floods.append(together(partial(send, site), [*itertools.islice(messages, FLOOD)]))
    limit = settings.PARLEY_CHAT_TIMEOUT
    in_time = [sum(a.by == "local" and a.seconds <= limit for a in each) for each in floods]
    rows = [
        *([f"{FLOOD} at once", *summed_up(answers)] for answers in floods),
        ["A page, meanwhile", *summed_up([page.result() for page in pages])],
    ]
    return (
        f"{table(('', *SUMMARY), rows)}\n"
        f"Answered by the model within {limit:g} s: {', '.join(map(str, in_time))} of {FLOOD}.\n"
    )


def churn(site: Site, messages: Iterator[str]) -> str:
    """The quiet catalog is a second site's, so that both get the same messages, and once each."""
    from chat.monitor.models import Priming
    from market.listings.models import Listing

    chance, ids = random.Random(1), list(Listing.objects.values_list("pk", flat=True))

    def change() -> None:
        """Any line of the prompt is as likely, so half of the listings are read again."""
        Listing.objects.filter(pk=chance.choice(ids)).update(price=chance.randrange(5, 500))

    quiet, changing, before = list[Answer](), list[Answer](), Priming.objects.count()
    behind = 0.0
    with Site(UNLIMITED) as unchanged:
        warm_up(unchanged)
        for _ in range(ROUNDS):
            batch, end = [], time.monotonic() + ROUND_SECONDS
            with meanwhile(change, CHANGE_SECONDS):
                while time.monotonic() < end:
                    batch.append(next(messages))
                    changing.append(send(site, batch[-1]))
            stopped = time.monotonic()
            site.wait_until_warm()
            behind = max(behind, time.monotonic() - stopped)
            quiet += [send(unchanged, message) for message in batch]
    median, tail = (
        figure([a.seconds for a in changing]) / figure([a.seconds for a in quiet])
        for figure in (statistics.median, p95)
    )
    rows = [
        ["Quiet", *summed_up(quiet)],
        [f"A change every {CHANGE_SECONDS} s", *summed_up(changing)],
    ]
    return (
        f"{table(('', *SUMMARY), rows)}\nThe median is {median:.2f} times the quiet one, and the"
        f" p95 {tail:.2f} times. Primings: {Priming.objects.count() - before}. The prompt had"
        f" caught up at most {behind:.1f} s after a round.\n"
    )


def restart(site: Site, messages: Iterator[str]) -> str:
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


def memory(site: Site, messages: Iterator[str]) -> str:
    sizes, tiers = {0: megabytes(site)}, Counter[str]()
    with ThreadPoolExecutor(8) as pool:
        for sent in range(400, 2001, 400):
            answers = pool.map(partial(send, site), itertools.islice(messages, 400))
            tiers.update(answer.by for answer in answers)
            sizes[sent] = megabytes(site)
    shown = table(("Messages", *map(str, sizes)), [("MB", *(f"{n:.0f}" for n in sizes.values()))])
    return f"{shown}\nAnswered by {', '.join(f'{by}: {n}' for by, n in tiers.items())}.\n"


PARTS = {part.__name__: part for part in (flood, churn, restart, memory)}


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.load", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    names = parser.parse_args().only
    messages = iter(distinct_messages())
    with shared_site() as site:
        warm_up(site)
        for name in names:
            site.wait_until_warm()
            print(PARTS[name](site, messages), flush=True)


if __name__ == "__main__":
    main()
