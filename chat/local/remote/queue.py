"""Bounds the messages at a model server, which would itself queue any number for any time."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from chat.local.backend import ANYONE, BackendError, Sender

MAX_PENDING = 64
MAX_PER_VISITOR = 2


class Queue:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._pending: list[int | None] = []
        self._last_end = float("-inf")
        self._pace = 0.0
        """Seconds from one reply to the next, however many the server works on at once."""

    def __len__(self) -> int:
        return len(self._pending)

    @contextmanager
    def place(self, seconds: float, sender: Sender = ANYONE) -> Iterator[None]:
        if sender.gone():
            raise BackendError("The visitor has left.", "left")
        with self._lock:
            if (ahead := len(self._pending)) and not self._has_room(seconds, sender):
                raise BackendError(f"Messages already waiting for the server: {ahead}.", "busy")
            self._pending.append(sender.visitor)
        started = self._clock()
        try:
            yield
        finally:
            with self._lock:
                self._pending.remove(sender.visitor)
                # One that was cut short would make the server seem faster than it is.
                if not sender.gone():
                    self._note_pace(started)

    def _note_pace(self, started: float) -> None:
        now = self._clock()
        took = now - max(started, self._last_end)
        self._pace = 0.75 * self._pace + 0.25 * took if self._pace else took
        self._last_end = now

    def _has_room(self, seconds: float, sender: Sender) -> bool:
        own = 0 if sender.visitor is None else self._pending.count(sender.visitor)
        if sender.background or own >= MAX_PER_VISITOR:
            return False
        place = len(self._pending) + 1
        return place <= MAX_PENDING and place * self._pace <= seconds
