"""One run of every measurement, one after another, on the same store."""

import argparse
import statistics
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from bench.designs import peers, report, variants
from bench.designs.llama_server import Server, serving
from bench.designs.measure import Row, as_tier, row, take_turns
from bench.designs.stock_engine import StockEngine
from bench.designs.variants import LARGE, Variant
from bench.store import megabytes
from chat.evaluation.cases import OWN_CASES, evenly_spread, read_cases
from chat.evaluation.playing import play
from chat.evaluation.scoring import Json
from chat.local.catalog import read_catalog
from chat.local.prompt import local_prompt
from chat.local.weights.files import SHIPPED_ADAPTER
from chat.router import Chooser
from chat.tiers import Question
from e2e.site import Site
from market.look import Look

_OURS = "Parley through HTTP"
_WARM_UP = Question("hello", Look())
_TRIAL = ("any toasters?", "I'll have the brass lamp", "lose the banner", "sell my skis")
_DRAFTING = (
    "--spec-type", "ngram-simple",
    "--spec-ngram-simple-size-n", "2", "--spec-ngram-simple-size-m", "4",
)  # fmt: skip
_SERVER_SETTINGS = (
    ("--flash-attn", "off"),
    ("--flash-attn", "on"),
    ("--flash-attn", "off", *_DRAFTING),
)


def run(site: Site, options: argparse.Namespace) -> str:
    cases = read_cases(options.cases or OWN_CASES)
    sample = evenly_spread(cases, options.sample)
    site.wait_until_warm()
    results = [play(case, site.say) for case in cases]
    if tiers := {result.reply["tier"] for result in results} - {"local"}:
        raise SystemExit(f"Some messages were answered by {tiers}, not by the local model.")
    memory = megabytes(site)
    whole = [row(_OURS, results, end_to_end=True), row("Its model alone", results)]
    overhead = statistics.median(a - b for a, b in zip(*(r.seconds for r in whole), strict=True))
    with _on_llama_server(options.llama_server) as (server, flags), _published() as published:
        others = {"llama-server, same model": server, "Published design, 1.7B": published}
        says = {name: as_tier(name, chooser) for name, chooser in others.items()}
        played = take_turns({_OURS: site.say} | says, sample)
    site.stop()
    designs = [row(name, each, end_to_end=name == _OURS) for name, each in played.items()]
    designs.append(_naive(evenly_spread([c for c in sample if "before" not in c], options.naive)))
    fewer = evenly_spread(cases, options.variant_cases)
    changes = variants.measure(variants.variants(options.small_adapter), fewer)
    sizes = list(variants.prefill())
    report.draw(designs, changes, sizes, options.out / "benchmark.png")
    return "\n".join(
        (
            report.timings(whole),
            f"Median overhead {1000 * overhead:.0f} ms. All processes: {memory:.0f} MB resident.\n",
            report.timings(designs),
            f"llama-server was fastest with `{' '.join(flags)}`.\n",
            report.timings(changes),
            report.prefills(sizes),
        )
    )


@contextmanager
def _on_llama_server(program: Path) -> Iterator[tuple[Chooser, Sequence[str]]]:
    default, adapter = Variant(""), ("--lora", str(SHIPPED_ADAPTER))
    with default.engine() as engine:
        prefix = engine.template.prefix(local_prompt(read_catalog(), engine.count_tokens))

        def same(server: Server) -> Chooser:
            chooser = peers.same_model(server, lambda user: prefix + engine.template.turn(user))
            chooser(_WARM_UP)
            return chooser

        def trial(flags: Sequence[str]) -> float:
            with serving(program, default.file(), (*adapter, *flags)) as server:
                chooser = same(server)
                seconds = sum(chooser(Question(m, Look())).usage.model_seconds or 0 for m in _TRIAL)
            print(f"  {seconds:.2f} s with {' '.join(flags)}", file=sys.stderr)
            return seconds

        best = min(_SERVER_SETTINGS, key=trial)
        with serving(program, default.file(), (*adapter, *best)) as server:
            yield same(server), best


@contextmanager
def _published() -> Iterator[Chooser]:
    """Flash attention slows the short batches of a warm cache."""
    with closing(StockEngine(Variant("", LARGE, "Q4_0").file(), flash_attention=False)) as engine:
        chooser = peers.published(engine)
        chooser(_WARM_UP)
        yield chooser


def _naive(cases: list[Json]) -> Row:
    """A cache miss is one long batch, where flash attention may pay; the faster way counts."""
    rows = []
    for flash in (False, True):
        with closing(StockEngine(Variant("").file(), flash_attention=flash)) as engine:
            say = as_tier("naive", peers.naive(engine))
            rows.append(row("Naive design, 360M", [play(case, say) for case in cases]))
    return min(rows, key=lambda each: each.median)
