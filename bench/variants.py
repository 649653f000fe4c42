"""The built-in engine with one thing changed at a time, and its prefill at several sizes."""

import statistics
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

from django.conf import settings
from django.test import override_settings

from bench.measure import Row, contend
from chat.evaluation.scoring import Json
from chat.local.catalog import read_catalog, visitor_message
from chat.local.cores import usable_cores
from chat.local.engine import Engine
from chat.local.files import DEFAULT_MODEL, SHIPPED_ADAPTER, model_file
from chat.local.prompt import Catalog, Line, local_prompt, user_message
from chat.local.tier import to_choice
from chat.tiers import Choice, Question

SMALL, LARGE = (f"HuggingFaceTB/SmolLM2-{size}-Instruct" for size in ("135M", "1.7B"))
_PATIENCE = 120
_PREFILL_LISTINGS = (0, 28, 56, 100)
_PREFILL_MESSAGES = ("any toasters?", "I'll have the red scooter", "lose the banner")


@dataclass(frozen=True)
class Variant:
    name: str
    model: str = DEFAULT_MODEL
    quant: str = "Q8_0"
    adapter: Path | None = SHIPPED_ADAPTER
    threads: int = field(default_factory=usable_cores)
    drafting: bool = True
    settings: dict[str, int] = field(default_factory=dict)

    def file(self) -> Path:
        return model_file(self.model, settings.PARLEY_MODEL_DIR, self.quant)

    def engine(self) -> closing[Engine]:
        return closing(
            Engine(self.file(), self.adapter, threads=self.threads, drafting=self.drafting)
        )


@dataclass(frozen=True)
class Prefill:
    prefix_tokens: int
    fresh_tokens: float
    cold_seconds: float
    warm_seconds: float


def variants(small_adapter: Path | None) -> Iterator[Variant]:
    yield Variant("Default: 360M, Q8_0, one hint")
    yield Variant("No drafted or forced tokens", drafting=False)
    yield Variant("One thread", threads=1)
    yield Variant("Q4_0", quant="Q4_0")
    yield Variant("Three hints", settings={"PARLEY_LOCAL_HINTS": 3})
    bare = {"PARLEY_LOCAL_HINTS": 0, "PARLEY_LOCAL_LISTINGS": 0}
    yield Variant("No catalog lines, no hint", settings=bare)
    if small_adapter:
        yield Variant("135M with its adapter", SMALL, adapter=small_adapter)


def measure(variant: Variant, cases: list[Json]) -> Row:
    with override_settings(**variant.settings), variant.engine() as engine:
        engine.prime(local_prompt(read_catalog(), engine.count_tokens))

        def choose(question: Question) -> Choice:
            done = engine.complete(visitor_message(question), question.message, _PATIENCE)
            return to_choice(done, question.message)

        return contend(variant.name, choose, cases)


def prefill() -> Iterator[Prefill]:
    titles = [line.title for line in read_catalog().lines]
    for count in _PREFILL_LISTINGS:
        lines = (Line(n + 1, titles[n % len(titles)], Decimal(50), "$50") for n in range(count))
        with Variant("").engine() as engine:
            prompt = local_prompt(Catalog((), tuple(lines)), engine.count_tokens)
            started = time.perf_counter()
            prefix = engine.prime(prompt)
            priming = time.perf_counter() - started
            done = [engine.complete(user_message(m), m, _PATIENCE) for m in _PREFILL_MESSAGES * 3]
        warm = statistics.median(d.seconds for d in done)
        fresh = statistics.median((d.prompt_tokens or 0) - (d.cached_tokens or 0) for d in done)
        yield Prefill(prefix.tokens, fresh, priming + warm, warm)
