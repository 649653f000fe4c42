"""The built-in engine with one thing changed at a time, and its prefill at several sizes."""

import multiprocessing
import statistics
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from decimal import Decimal
from multiprocessing.managers import BaseManager
from pathlib import Path

from django.conf import settings
from django.test import override_settings

from bench.designs.peers import as_player
from bench.turns import Row, take_turns
from chat.evaluation.scoring import Json
from chat.local.catalog import read_catalog, visitor_message
from chat.local.engine.backend import Engine
from chat.local.engine.cores import usable_cores
from chat.local.engine.kernels import compiled_kernels
from chat.local.prompt import FEWEST_SHARED_WORDS, Catalog, Line, local_prompt, user_message
from chat.local.tier import to_choice
from chat.local.weights.files import DEFAULT_MODEL, SHIPPED_ADAPTER, model_file
from chat.router import Chooser
from chat.tiers import Choice, Question

SMALL, LARGE = (f"HuggingFaceTB/SmolLM2-{size}-Instruct" for size in ("135M", "1.7B"))
_PATIENCE = 120
_PREFILL_LISTINGS = (0, 28, 56, 100)
_PREFILL_MESSAGES = [
    message.format(thing)
    for message in ("any {}s?", "I'll have the red {}", "sell my {}")
    for thing in ("toaster", "scooter", "desk")
]

BaseManager.register("Engine", Engine)


@dataclass(frozen=True)
class Variant:
    name: str
    model: str = DEFAULT_MODEL
    quant: str = "Q8_0"
    adapter: Path | None = SHIPPED_ADAPTER
    threads: int = field(default_factory=usable_cores)
    kernels: bool = True
    drafting: bool = True
    hint_words: int = FEWEST_SHARED_WORDS
    settings: dict[str, int] = field(default_factory=dict)

    def file(self) -> Path:
        return model_file(self.model, settings.PARLEY_MODEL_DIR, self.quant)

    @contextmanager
    def engine(self) -> Iterator[Engine]:
        """In a process of its own: where several share one, OpenMP slows all their threads."""
        kernels = compiled_kernels(settings.PARLEY_MODEL_DIR) if self.kernels else None
        with BaseManager(ctx=multiprocessing.get_context("spawn")) as apart:
            yield apart.Engine(  # type: ignore[attr-defined]
                self.file(),
                self.adapter,
                threads=self.threads,
                kernels=kernels,
                drafting=self.drafting,
            )


@dataclass(frozen=True)
class Prefill:
    prefix_tokens: int
    fresh_tokens: float
    cold_seconds: float
    warm_seconds: float


def variants(small_adapter: Path | None) -> Iterator[Variant]:
    yield Variant("Default: 360M, Q8_0")
    yield Variant("llama.cpp's own kernels", kernels=False)
    yield Variant("No drafted or forced tokens", drafting=False)
    yield Variant("One thread", threads=1)
    yield Variant("Q4_0", quant="Q4_0")
    yield Variant("A hint for one shared word", hint_words=1)
    bare = {"PARLEY_LOCAL_HINTS": 0, "PARLEY_LOCAL_LISTINGS": 0}
    yield Variant("No catalog lines, no hint", settings=bare)
    if small_adapter:
        yield Variant("135M with its adapter", SMALL, adapter=small_adapter)


def measure(chosen: Iterable[Variant], cases: list[Json]) -> list[Row]:
    with ExitStack() as stack:
        contenders = {
            each.name: as_player(_primed(each, stack.enter_context(each.engine())))
            for each in chosen
        }
        return take_turns(contenders, cases)


def _primed(variant: Variant, engine: Engine) -> Chooser:
    def choose(question: Question) -> Choice:
        with override_settings(**variant.settings):
            user = visitor_message(question, variant.hint_words)
        return to_choice(engine.complete(user, question.message, _PATIENCE), question.message)

    with override_settings(**variant.settings):
        engine.prime(local_prompt(read_catalog(), engine.count_tokens))
    return choose


def prefill() -> Iterator[Prefill]:
    titles = [line.title for line in read_catalog().lines]
    for count in _PREFILL_LISTINGS:
        lines = (Line(n + 1, titles[n % len(titles)], Decimal(50), "$50") for n in range(count))
        with Variant("").engine() as engine:
            prompt = local_prompt(Catalog((), tuple(lines)), engine.count_tokens)
            started = time.perf_counter()
            prefix = engine.prime(prompt)
            priming = time.perf_counter() - started
            done = [engine.complete(user_message(m), m, _PATIENCE) for m in _PREFILL_MESSAGES]
        warm = statistics.median(d.seconds for d in done)
        fresh = statistics.median((d.prompt_tokens or 0) - (d.cached_tokens or 0) for d in done)
        yield Prefill(prefix.tokens, fresh, priming + warm, warm)
