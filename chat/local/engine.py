"""The built-in backend: one llama.cpp context, one shared prefix, one thread. Imports no Django."""

import hashlib
import re
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from chat.local.backend import BackendError, Completion, Prefix
from chat.local.constraint import Constraint
from chat.local.decoding import MAX_COMPLETION_TOKENS, Decoder, check_deadline
from chat.local.llama import BATCH, MAX_OUTPUTS, Llama
from chat.local.prompt import MAX_PROMPT_TOKENS, OPENINGS
from chat.local.template import Template
from chat.local.weights import INVOCATION_KEY, adapter_note

T = TypeVar("T")

PRIMING_CHUNK = 16
MAX_WAITING = 16
MAX_TURN_TOKENS = 640
UNSURE_BELOW = 0.65
HARMLESS_UNSURE_BELOW = 0.4
"""A wrong search costs a visitor less than a question would; a wrong restyle or form does not."""
_HARMLESS = ("search", "refine", "answer", "none")
_CONTEXT = 2 * MAX_PROMPT_TOKENS + MAX_TURN_TOKENS + MAX_COMPLETION_TOKENS + MAX_OUTPUTS + 48
_LIVE, _NEXT, _VISITOR, _FIRST_OPENING = range(4)


class Engine:
    def __init__(
        self,
        model: Path,
        adapter: Path | None = None,
        *,
        threads: int,
        snapshots: Path | None = None,
        drafting: bool = True,
    ) -> None:
        invocation = _invocation(adapter) if adapter else []
        sequences = _FIRST_OPENING + len(OPENINGS)
        self._llama = Llama(model, adapter, threads=threads, context=_CONTEXT, sequences=sequences)
        self.template = Template(self._llama.chat_template, self._llama.vocabulary, invocation)
        self._adapted, self._drafting = adapter is not None, drafting and self._llama.can_rewind
        # First come, first served: a visitor waits behind one chunk of priming at most.
        self._thread = ThreadPoolExecutor(1, "llama")
        self._seats = threading.BoundedSemaphore(MAX_WAITING)
        self._openings: dict[int, list[int]] = {}
        self.prefix: list[int] = []
        stat = model.stat()
        key = _digest(f"{model.resolve()} {stat.st_size} {stat.st_mtime_ns}")
        self._snapshot = snapshots / f"prefix-{key}.bin" if snapshots else None
        if self._snapshot:
            self.prefix = self._llama.restore(_LIVE, self._snapshot)

    def close(self) -> None:
        self._thread.shutdown()
        self._llama.close()

    def count_tokens(self, text: str) -> int:
        return len(self._llama.vocabulary.text(text))

    def prime(self, prompt: str) -> Prefix:
        tokens = self.template.prefix(prompt)
        if tokens != self.prefix:
            kept = shared_length(tokens, self.prefix)
            if kept < len(self.prefix) and not self._llama.can_rewind:
                kept = 0
            self._run(self._llama.share, _LIVE, _NEXT, kept)
            size = PRIMING_CHUNK if self._openings else BATCH
            for start in range(kept, len(tokens), size):
                self._run(self._read_prefix, start, tokens[start : start + size])
            self._run(self._switch_to, tokens)
        for sequence, opening in enumerate(OPENINGS, _FIRST_OPENING):
            if sequence not in self._openings:
                self._run(self._read_opening, sequence, self.template.opening(opening))
        return Prefix(len(tokens), _digest(str(tokens)))

    def complete(self, user_message: str, message: str, seconds: float) -> Completion:
        turn = self.template.turn(user_message)
        if len(turn) > MAX_TURN_TOKENS:
            raise BackendError("The message is too long for the local model.")
        if not self._seats.acquire(blocking=False):
            raise BackendError("Too many messages are waiting for the local model.")
        try:
            refs = tuple(dict.fromkeys(re.findall(r"\bL[0-9]{1,9}\b", user_message)))
            constraint = Constraint(message, refs)
            return self._run(self._answer, turn, message, constraint, time.monotonic() + seconds)
        finally:
            self._seats.release()

    def _run(self, job: Callable[..., T], *arguments: object) -> T:
        return self._thread.submit(job, *arguments).result()

    def _read_prefix(self, start: int, tokens: list[int]) -> None:
        self._llama.adapt(False)
        self._llama.read(_NEXT, start, tokens, 0)

    def _switch_to(self, tokens: list[int]) -> None:
        self.prefix, self._openings = [], {}
        self._llama.compact(_NEXT, _LIVE)
        self.prefix = tokens
        if self._snapshot:
            self._save(self._snapshot)

    def _save(self, snapshot: Path) -> None:
        """A snapshot only shortens the next start, so a full disk is no reason to fail."""
        partial = snapshot.with_name("prefix-partial.bin")
        if self._llama.save(_LIVE, self.prefix, partial):
            partial.replace(snapshot)
        for stale in set(snapshot.parent.glob("prefix-*.bin")) - {snapshot}:
            stale.unlink()

    def _read_opening(self, sequence: int, tokens: list[int]) -> None:
        self._llama.adapt(True)
        self._llama.share(_LIVE, sequence, len(self.prefix))
        self._llama.read(sequence, len(self.prefix), tokens, 0)
        self._openings[sequence] = tokens

    def _answer(
        self, turn: list[int], message: str, constraint: Constraint, deadline: float
    ) -> Completion:
        if not self.prefix:
            raise BackendError("The local model has not read its prompt yet.")
        started, llama, base = time.perf_counter(), self._llama, len(self.prefix)
        fitting = ((s, len(o)) for s, o in self._openings.items() if turn[: len(o)] == o)
        source, cached = next(fitting, (_LIVE, 0))
        llama.adapt(True)
        llama.share(source, _VISITOR, base + cached)
        try:
            for start in range(cached, len(turn), BATCH):
                check_deadline(deadline)
                (logits,) = llama.read(_VISITOR, base + start, turn[start : start + BATCH], 1)
            end = base + len(turn)
            decoder = Decoder(llama, _VISITOR, end, message, constraint, deadline, self._drafting)
            best, second, confidence = decoder.openings(logits)
            text, written = decoder.write(best)
            # Only an adapter's probabilities mean much, and only its verbs are single tokens.
            bound = HARMLESS_UNSURE_BELOW if text.split()[0] in _HARMLESS else UNSURE_BELOW
            unsure = self._adapted and confidence < bound
            rival, extra = decoder.write(second) if unsure and llama.can_rewind else ("", 0)
        finally:
            llama.forget(_VISITOR)
        seconds = time.perf_counter() - started
        return Completion(text, end, base + cached, written + extra, seconds, confidence, rival)


def _invocation(adapter: Path) -> list[int]:
    tokens = adapter_note(adapter, INVOCATION_KEY)
    if not isinstance(tokens, list):
        raise BackendError(f"{adapter} was not made by Parley's training recipe.")
    return [int(token) for token in tokens]


def shared_length(first: Sequence[int], second: Sequence[int]) -> int:
    differing = (i for i, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
