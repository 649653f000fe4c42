"""Bounds the messages at a model server, which would itself queue any number for any time."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from chat.local.backend import BackendError

MAX_PENDING = 16


class Queue:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._pending = 0
        self._last_end = float("-inf")
        self._pace = 0.0
        """Seconds from one reply to the next, however many the server works on at once."""

    @contextmanager
    def place(self, seconds: float) -> Iterator[None]:
        with self._lock:
            too_late = self._pending and (self._pending + 1) * self._pace > seconds
            if too_late or self._pending >= MAX_PENDING:
                raise BackendError(f"Messages already waiting for the server: {self._pending}.")
            self._pending += 1
        started = self._clock()
        try:
            yield
        finally:
            with self._lock:
                now = self._clock()
                took = now - max(started, self._last_end)
                self._pace = 0.75 * self._pace + 0.25 * took if self._pace else took
                self._pending, self._last_end = self._pending - 1, now
