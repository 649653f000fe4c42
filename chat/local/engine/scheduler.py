"""The one thread that drives llama.cpp: visitors together in each batch, priming in between."""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from chat.local.backend import Completion, Workload
from chat.local.engine.llama import BATCH, MAX_OUTPUTS, Llama, Logits, Read
from chat.local.engine.queue import Job, Queue, Work, busy

T = TypeVar("T")

PASS_TOKENS = 64
"""A larger batch is no faster for each token, and makes the first in it wait for the last."""
REST, LONGEST_REST_SECONDS, LULL_SECONDS = 9, 3, 0.2
"""After a step, priming rests this many times as long, unless visitors pause for a moment."""
STUCK_SECONDS = 120
"""No model that is fast enough to use takes this long over one batch."""


@dataclass(eq=False)
class _Seated:
    job: Job
    sequence: int
    work: Work
    started: float
    wanted: Read


class Scheduler:
    def __init__(self, llama: Llama, sequences: Sequence[int], cells: int) -> None:
        """Visitors get these sequences, and this many of the cache's cells between them."""
        self._llama, self._sequences, self._cells = llama, sequences, cells
        self._changed = threading.Condition()
        self._queue = Queue()
        self._seated: list[_Seated] = []
        self._chores: deque[tuple[Callable[[], Any], Future[Any]]] = deque()
        self._rested_at = self._lull_at = 0.0
        self._closed = False
        self._step_began: float | None = None
        self._thread = threading.Thread(target=self._run, name="llama", daemon=True)
        self._thread.start()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._thread.join()

    def answer(self, job: Job) -> Completion:
        if self._step_seconds() > job.patience:
            raise busy()
        with self._changed:
            self._queue.add(job, [each.job for each in self._seated])
            self._changed.notify()
        if not wait([job.result], job.patience).done:
            # The scheduler's thread looks at the queue only between steps, and one may be long.
            with self._changed:
                self._queue.drop_stale()
        return job.result.result()

    def workload(self) -> Workload:
        with self._changed:
            return Workload(active=len(self._seated), waiting=len(self._queue.jobs))

    def is_stuck(self) -> bool:
        return not self._thread.is_alive() or self._step_seconds() > STUCK_SECONDS

    def alone(self, chore: Callable[[], T]) -> T:
        """Run a short step of priming while no reply is under way.

        Once rested, it waits only for those who have already waited for one such step. So no
        visitor waits for two, and no crowd can starve it.
        """
        result: Future[T] = Future()
        with self._changed:
            self._chores.append((chore, result))
            self._changed.notify()
        return result.result()

    def _run(self) -> None:
        while True:
            with self._changed:
                while not self._has_work():
                    if self._closed and not self._chores:
                        return
                    self._changed.wait(self._rest_left() if self._chores else None)
                self._queue.drop_stale()
                self._seat_newcomers()
            self._step_began = time.monotonic()
            if self._seated:
                self._decode()
            elif self._chore_is_due():
                self._do_chore()
            self._step_began = None

    def _has_work(self) -> bool:
        """Background messages wait for priming, even while it rests."""
        ready = (job for job in self._queue.jobs if not (job.sender.background and self._chores))
        return bool(self._seated) or any(ready) or self._chore_is_due()

    def _rest_left(self) -> float:
        return min(self._rested_at, self._lull_at) - time.monotonic()

    def _chore_is_due(self) -> bool:
        return bool(self._chores) and self._rest_left() <= 0

    def _step_seconds(self) -> float:
        began = self._step_began
        return 0 if began is None else time.monotonic() - began

    def _seat_newcomers(self) -> None:
        while self._queue.jobs:
            jobs, first = [each.job for each in self._seated], self._queue.jobs[0]
            free = set(self._sequences) - {each.sequence for each in self._seated}
            if not free or (jobs and sum(job.cells for job in (*jobs, first)) > self._cells):
                return
            if first.sender.background and (jobs or self._chores):
                return
            has_waited = any(job.saw_priming for job in (*jobs, *self._queue.jobs))
            if self._chore_is_due() and not has_waited:
                return
            job, sequence = self._queue.take(), min(free)
            try:
                work = job.begin(sequence)
                self._seated.append(_Seated(job, sequence, work, time.monotonic(), next(work)))
            except Exception as error:
                job.result.set_exception(error)

    def _do_chore(self) -> None:
        (chore, result), started = self._chores.popleft(), time.monotonic()
        try:
            result.set_result(chore())
        except Exception as error:
            result.set_exception(error)
        ended = time.monotonic()
        self._rested_at = ended + min(REST * (ended - started), LONGEST_REST_SECONDS)
        with self._changed:
            for job in self._queue.jobs:
                job.saw_priming = not job.sender.background

    def _decode(self) -> None:
        for each in list(self._seated):
            if reason := each.job.reason_to_drop(seated=True):
                self._leave(each, reason)
        if not (batch := self._next_batch()):
            return
        if time.monotonic() > self._lull_at:
            self._llama.get_ready()
        started = time.monotonic()
        try:
            self._llama.adapt(True)
            logits = self._llama.read(list(batch.values()))
        except Exception as error:
            for each in batch:
                self._leave(each, error)
            return
        self._queue.note_work(time.monotonic() - started)
        if not all(each.job.sender.background for each in batch):
            self._lull_at = time.monotonic() + LULL_SECONDS
        for (each, read), rows in zip(batch.items(), logits, strict=True):
            self._advance(each, read, rows)

    def _next_batch(self) -> dict[_Seated, Read]:
        """In order of arrival. A long message is read in parts, so that it holds up no other."""
        batch: dict[_Seated, Read] = {}
        tokens, outputs = PASS_TOKENS, MAX_OUTPUTS
        part = BATCH if len(self._seated) == 1 else MAX_OUTPUTS
        for each in self._seated:
            read = each.wanted
            if len(read.tokens) > part:
                unasked = read.tokens[: len(read.tokens) - read.outputs]
                read = Read(read.sequence, read.start, unasked[:part], 0)
            if not batch or (len(read.tokens) <= tokens and read.outputs <= outputs):
                batch[each] = read
                tokens, outputs = tokens - len(read.tokens), outputs - read.outputs
        return batch

    def _advance(self, each: _Seated, read: Read, logits: list[Logits]) -> None:
        if rest := each.wanted.tokens[len(read.tokens) :]:
            each.wanted = each.wanted._replace(start=read.start + len(read.tokens), tokens=rest)
            return
        try:
            each.wanted = each.work.send(logits)
        except StopIteration as finished:
            seconds, waited = time.monotonic() - each.started, each.started - each.job.arrived
            self._leave(each, replace(finished.value, seconds=seconds, queue_seconds=waited))
        except Exception as error:
            self._leave(each, error)

    def _leave(self, each: _Seated, outcome: Completion | Exception) -> None:
        self._llama.forget(each.sequence)
        with self._changed:
            self._seated.remove(each)
            self._queue.note_finished(each.job)
        if isinstance(outcome, Exception):
            each.job.result.set_exception(outcome)
        else:
            each.job.result.set_result(outcome)
