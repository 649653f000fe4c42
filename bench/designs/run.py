"""The benchmark's parts, each of which gives its tables and draws its picture."""

import argparse
from contextlib import closing
from pathlib import Path

from bench.designs import peers, plots, variants
from bench.designs.fair_peer import CROWD, OURS, Contest
from bench.designs.stock_engine import StockEngine
from bench.designs.variants import LARGE, Variant
from bench.figures import table
from bench.store import megabytes
from bench.turns import Row, take_turns, through_http, timings, unrepeated
from bench.visiting import SUMMARY, summed_up, warm_up
from chat.evaluation.cases import OWN_CASES, evenly_spread, read_cases
from chat.evaluation.scoring import Json
from chat.tiers import Question
from e2e.site import Site
from market.look import Look

_NAIVE_CASES = 2


class Parts:
    def __init__(self, site: Site, options: argparse.Namespace) -> None:
        self._site, self._options = site, options
        self._unsent = unrepeated(read_cases(OWN_CASES))
        warm_up(site)

    def peer(self, picture: Path) -> str:
        cases = self._take(self._options.sample or 100)
        crowd = [case["say"] for case in self._take(CROWD * self._options.rounds, single=True)]
        with Contest() as contest:
            rows, alone = contest.alone(self._site, cases)
            crowds, crowded = contest.crowded(self._site, crowd, alone)
        plots.peer(rows, crowds, picture)
        cells = ([c.name, f"{c.rate:.1f}", *summed_up(c.answers)] for c in crowds)
        return (
            f"{timings(rows)}\nllama-server was fastest with `{alone}`.\n\n"
            f"{table((f'{CROWD} at once', 'Messages a second', *SUMMARY), cells)}\n"
            f"llama-server was fastest with `{crowded}`.\n"
            f"Parley's processes held {megabytes(self._site):.0f} MB.\n"
        )

    def variants(self, picture: Path) -> str:
        cases = evenly_spread(unrepeated(read_cases(OWN_CASES)), self._options.sample or 80)
        rows = variants.measure(variants.variants(self._options.small_adapter), cases)
        plots.medians(rows, "Parley's engine, one change at a time: median seconds", picture)
        return timings(rows)

    def cold(self, picture: Path) -> str:
        sizes = list(variants.prefill())
        plots.prefill(sizes, picture)
        cells = (
            (s.prefix_tokens, s.fresh_tokens, f"{s.cold_seconds:.2f} s", f"{s.warm_seconds:.3f} s")
            for s in sizes
        )
        return table(("Prefix tokens", "Fresh tokens", "Cold reply", "Warm reply"), cells)

    def designs(self, picture: Path) -> str:
        cases = self._take(self._options.sample or 40)
        # Flash attention slows the short batches of a warm cache.
        with closing(StockEngine(Variant("", LARGE, "Q4_0").file(), flash_attention=False)) as big:
            published = peers.published(big)
            published(Question("hello", Look()))
            players = {
                OURS: through_http(self._site),
                "Published design, 1.7B": peers.as_player(published),
            }
            rows = take_turns(players, cases)
        rows.append(_naive(evenly_spread([c for c in cases if "before" not in c], _NAIVE_CASES)))
        plots.medians(rows, "Designs: median seconds a message (log scale)", picture, log=True)
        return timings(rows)

    def _take(self, count: int, *, single: bool = False) -> list[Json]:
        """Cases that the site has not been sent."""
        taken = evenly_spread([c for c in self._unsent if not (single and "before" in c)], count)
        if len(taken) < count:
            raise SystemExit(f"{count} cases are needed, and only {len(taken)} are left unsent.")
        self._unsent = [case for case in self._unsent if case not in taken]
        return taken


def _naive(cases: list[Json]) -> Row:
    """A cache miss is one long batch, where flash attention may pay; the faster way counts."""
    rows = []
    for flash in (False, True):
        with closing(StockEngine(Variant("").file(), flash_attention=flash)) as engine:
            rows += take_turns({"Naive design, 360M": peers.as_player(peers.naive(engine))}, cases)
    return min(rows, key=lambda row: row.median)
