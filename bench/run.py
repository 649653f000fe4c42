"""One run of every measurement, one after another, on the same store."""

import argparse
import statistics
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import psutil

from bench import peers, report, variants
from bench.llama_server import Server, fastest, serving
from bench.measure import Row, contend, row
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

_TRIAL = ("hello", "any toasters?", "I'll have the brass lamp", "lose the banner", "sell my skis")
_ATTENTION = (("--flash-attn", "off"), ("--flash-attn", "on"))
_DRAFTING = (
    "--spec-type", "ngram-simple",
    "--spec-ngram-simple-size-n", "2", "--spec-ngram-simple-size-m", "4",
)  # fmt: skip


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
    designs, notes = [row("Parley through HTTP", sampled, end_to_end=True)], []
    for design, flags in _peers(options.llama_server, sample, options.naive):
        designs.append(design)
        notes.append(f"- {design.name}: `{' '.join(flags)}`\n")
    changes = [variants.measure(v, cases) for v in variants.variants(options.small_adapter)]
    sizes = list(variants.prefill())
    report.draw(designs, changes, sizes, options.out / "benchmark.png")
    return "\n".join(
        (
            report.timings(whole),
            f"Median overhead {1000 * overhead:.0f} ms. All processes: {memory:.0f} MB resident.\n",
            report.timings(designs),
            "".join(notes),
            report.timings(changes),
            report.prefills(sizes),
        )
    )


def _peers(program: Path, cases: list[Json], slow: int) -> Iterator[tuple[Row, Sequence[str]]]:
    default = Variant("")
    with default.engine() as engine:
        template = engine.template
        prefix = template.prefix(local_prompt(read_catalog(), engine.count_tokens))

        def same(server: Server) -> Chooser:
            return peers.same_model(server, lambda user: prefix + template.turn(user))

        adapter = ("--lora", str(SHIPPED_ADAPTER))
        result, flags = _at_its_best(
            "llama-server, same model", program, default, same, cases, adapter
        )
        yield result, flags
    large = Variant("", LARGE, "Q4_0")
    yield _at_its_best("Published design, 1.7B", program, large, peers.published, cases)
    # A cache miss is one long batch, which is where flash attention may pay.
    single = [case for case in cases if "before" not in case]
    rows = []
    for flags in _ATTENTION:
        with serving(program, default.file(), flags) as server:
            rows.append(
                (
                    contend("Naive design, 360M", peers.naive(server), evenly_spread(single, slow)),
                    flags,
                )
            )
    yield min(rows, key=lambda pair: pair[0].median)


def _at_its_best(
    name: str,
    program: Path,
    model: Variant,
    chooser: Callable[[Server], Chooser],
    cases: list[Json],
    always: Sequence[str] = (),
) -> tuple[Row, Sequence[str]]:
    def trial(server: Server) -> float:
        """The first message only warms the cache."""
        seconds = [chooser(server)(Question(m, Look())).usage.model_seconds or 0 for m in _TRIAL]
        return statistics.mean(seconds[1:])

    options = [*_ATTENTION, (*_ATTENTION[0], *_DRAFTING)]
    flags = fastest(program, model.file(), [(*always, *flags) for flags in options], trial)
    with serving(program, model.file(), flags) as server:
        chooser(server)(Question(_TRIAL[0], Look()))
        return contend(name, chooser(server), cases), flags[len(always) :]


def _megabytes(site: Site) -> float:
    """Pages that processes share are counted once for each, so this errs high."""
    assert site.process
    supervisor = psutil.Process(site.process.pid)
    processes = [supervisor, *supervisor.children(recursive=True)]
    return float(sum(process.memory_info().rss for process in processes) / 1e6)
