"""The queue in front of the model: bounded, fair, and quick to refuse. Not thread-safe."""

import itertools
import time
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from chat.local.backend import BackendError, Completion, Sender

if TYPE_CHECKING:
    from chat.local.engine.llama import Logits, Read

Work = Generator["Read", list["Logits"], Completion]
"""Yields what it needs read, and is sent the logits."""

SEATS = 8
"""How many messages are decoded together."""
MAX_WAITING = 64
PATIENCE = 1 / 3
"""The part of its time that a message may spend waiting for a seat."""
_REPLY_COST = 15
"""Writing a reply takes about as long as reading this many tokens."""
_MEMORY = 0.95
_COSTLIEST_PASS = 256
"""Twice the largest batch. A pass that takes longer than this many tokens should was a stall."""


@dataclass(eq=False)
class Job:
    begin: Callable[[int], Work]
    """Starts the work in the sequence that it is given."""
    tokens: int
    cells: int
    """The most of the cache that it can fill."""
    seconds: float
    sender: Sender
    arrived: float = field(default_factory=time.monotonic)
    turn: tuple[bool, int, int] = (False, 0, 0)
    saw_priming: bool = False
    result: Future[Completion] = field(default_factory=Future)

    @property
    def cost(self) -> int:
        return self.tokens + _REPLY_COST

    @property
    def patience(self) -> float:
        return max(0, self.seconds * PATIENCE)

    def reason_to_drop(self, *, seated: bool) -> BackendError | None:
        waited = time.monotonic() - self.arrived
        if self.sender.gone():
            return BackendError("The visitor has left.", "left")
        if waited > self.seconds:
            return BackendError("The local model ran out of time.", "timeout")
        if not seated and waited >= self.patience:
            return busy()
        return None


class Queue:
    """Everyone's first message goes before anyone's second, and background work goes last."""

    def __init__(self) -> None:
        self.jobs: list[Job] = []
        self._round = 0
        self._arrivals = itertools.count()
        self._seconds = self._cost = 0.0

    def add(self, job: Job, seated: Sequence[Job]) -> None:
        """Raises BackendError at once when, at the pace measured, its turn would come too late."""
        sender, others = job.sender, [other.sender for other in (*seated, *self.jobs)]
        # A new visitor costs nothing to make, so what their address has sent counts too.
        owed = sum(1 + (o.visitor == sender.visitor) for o in others if o.address == sender.address)
        job.turn = (sender.background, self._round + owed, next(self._arrivals))
        ahead = [*seated, *(other for other in self.jobs if other.turn < job.turn)]
        to_start = self._estimate(ahead[: max(0, len(ahead) - SEATS + 1)])
        to_end = self._estimate([*ahead, job]) if ahead else 0
        if to_start > job.patience or to_end > max(0, job.seconds):
            raise busy()
        self.jobs = sorted([*self.jobs, job], key=lambda each: each.turn)
        # Those who come together are all in the queue until the pass under way has ended.
        if len(self.jobs) + len(seated) > MAX_WAITING + SEATS:
            self.jobs.pop().result.set_exception(busy())

    def take(self) -> Job:
        self._round += 1
        return self.jobs.pop(0)

    def drop_stale(self) -> None:
        for job in list(self.jobs):
            if reason := job.reason_to_drop(seated=False):
                self.jobs.remove(job)
                job.result.set_exception(reason)

    def note_work(self, seconds: float) -> None:
        """A stall says nothing of the pace, and would turn crowds away long after it ended."""
        if self._cost:
            seconds = min(seconds, _COSTLIEST_PASS * self._seconds / self._cost or seconds)
        self._seconds += seconds

    def note_finished(self, job: Job) -> None:
        self._seconds, self._cost = self._seconds * _MEMORY, (self._cost + job.cost) * _MEMORY

    def _estimate(self, jobs: Sequence[Job]) -> float:
        return sum(job.cost for job in jobs) * self._seconds / self._cost if self._cost else 0


def busy() -> BackendError:
    return BackendError("Too many messages are waiting for the local model.", "busy")
