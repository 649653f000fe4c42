"""The line in which a crowd's messages wait for a web worker's threads, holding none of them."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

PATIENCE = 1 / 2
"""The part of its time that a message may spend in the line."""
STALLED_SECONDS = 10
"""Those turned away wait no longer for one another: a client may have stopped reading."""


class Admission(NamedTuple):
    arrived: float
    may_wait: bool
    """False when it must be answered without a model, to give its thread back."""


admission: ContextVar[Admission | None] = ContextVar("admission", default=None)
"""Of the message that this thread is answering."""


class Line:
    """Three quarters of the threads may wait for models, and one answers those turned away.

    The rest are kept for pages.
    """

    def __init__(self, threads: int, seconds: float) -> None:
        self._places, self._patience = max(1, threads * 3 // 4), seconds * PATIENCE
        self._for_models = threading.Semaphore(self._places)
        self._for_the_rest = threading.Lock()
        self._waiting: set[int] = set()
        self._usual_stay = 0.0

    @contextmanager
    def turn(self) -> Iterator[Admission]:
        arrived = time.monotonic()
        if not self._wait_for_a_place():
            is_next = self._for_the_rest.acquire(timeout=STALLED_SECONDS)
            try:
                yield Admission(arrived, may_wait=False)
            finally:
                if is_next:
                    self._for_the_rest.release()
            return
        entered = time.monotonic()
        try:
            yield Admission(arrived, may_wait=True)
        finally:
            self._usual_stay += (time.monotonic() - entered - self._usual_stay) / self._places
            self._for_models.release()

    def _wait_for_a_place(self) -> bool:
        """Gives up at once when, at the pace measured, the turn would come too late."""
        expected = (len(self._waiting) + 1) * self._usual_stay / self._places
        self._waiting.add(thread := threading.get_ident())
        try:
            return self._for_models.acquire(timeout=self._patience * (expected <= self._patience))
        finally:
            self._waiting.remove(thread)
