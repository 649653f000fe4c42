"""One run of every measurement, one after another, on the same store."""

import argparse
import statistics
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import psutil

from bench import peers, report, variants
from bench.llama_server import Server, serving
from bench.measure import Row, contend, row
from bench.stock_engine import StockEngine
from bench.variants import LARGE, Variant
from chat.evaluation.playing import OWN_CASES, evenly_spread, play, read_cases
from chat.evaluation.scoring import Json
from chat.local.catalog import read_catalog
from chat.local.files import SHIPPED_ADAPTER
from chat.local.prompt import local_prompt
from chat.router import Chooser
from chat.tiers import Question
from e2e.site import Site
from market.look import Look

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
    memory = _megabytes(site)
    site.stop()
    whole = [row("Parley through HTTP", results, end_to_end=True), row("Its model alone", results)]
    overhead = statistics.median(a - b for a, b in zip(*(r.seconds for r in whole), strict=True))
    sampled = [result for result in results if result.case in sample]
    server, flags = _on_llama_server(options.llama_server, sample)
    single = evenly_spread([case for case in sample if "before" not in case], options.naive)
    ours = row("Parley through HTTP", sampled, end_to_end=True)
    designs = [ours, server, _published(sample), _naive(single)]
    fewer = evenly_spread(cases, options.variant_cases)
    changes = [variants.measure(v, fewer) for v in variants.variants(options.small_adapter)]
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


def _on_llama_server(program: Path, cases: list[Json]) -> tuple[Row, Sequence[str]]:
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
            return contend("llama-server, same model", same(server), cases), best


def _published(cases: list[Json]) -> Row:
    """Flash attention slows the short batches of a warm cache."""
    with closing(StockEngine(Variant("", LARGE, "Q4_0").file(), flash_attention=False)) as engine:
        chooser = peers.published(engine)
        chooser(_WARM_UP)
        return contend("Published design, 1.7B", chooser, cases)


def _naive(cases: list[Json]) -> Row:
    """A cache miss is one long batch, where flash attention may pay; the faster way counts."""
    rows = []
    for flash in (False, True):
        with closing(StockEngine(Variant("").file(), flash_attention=flash)) as engine:
            rows.append(contend("Naive design, 360M", peers.naive(engine), cases))
    return min(rows, key=lambda each: each.median)


def _megabytes(site: Site) -> float:
    """Pages that processes share are counted once for each, so this errs high."""
    assert site.process
    supervisor = psutil.Process(site.process.pid)
    processes = [supervisor, *supervisor.children(recursive=True)]
    return float(sum(process.memory_info().rss for process in processes) / 1e6)
