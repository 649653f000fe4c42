"""Letting a writer have the GIL to itself.

It gives the GIL up at each call into SQLite, and gets it back only after every thread that is
drawing a page has had it: 5 ms of work would hold the write lock for 200. So while a writer is
queued, the other threads stop at their next query, and it takes the lock once they have.
"""

import threading
import time

PATIENCE_SECONDS = 0.1
"""Neither side waits longer for one that is not moving, as in a long import or a model's reply."""


class RightOfWay:
    def __init__(self) -> None:
        guard = threading.Lock()
        self._cleared, self._stopped = threading.Condition(guard), threading.Condition(guard)
        self._closed_until = 0.0
        self._running: dict[int, float] = {}
        """The threads between two queries, and until when each counts as working."""

    def give(self) -> None:
        """For a reader, before a query."""
        with self._cleared:
            if self._closed_until > time.monotonic():
                self._stop()
                while (left := self._closed_until - time.monotonic()) > 0:
                    self._cleared.wait(left)
            self._running[threading.get_ident()] = time.monotonic() + PATIENCE_SECONDS

    def leave(self) -> None:
        """For a thread that has answered its request, or queues to write."""
        with self._stopped:
            self._stop()

    def take(self) -> None:
        """For the writer whose turn it is. One other thread is not worth waiting for."""
        with self._stopped:
            self._closed_until = time.monotonic() + 2 * PATIENCE_SECONDS
            while len(ends := sorted(self._running.values())) > 1:
                if (left := ends[-2] - time.monotonic()) <= 0:
                    break
                self._stopped.wait(left)
            self._closed_until = time.monotonic() + PATIENCE_SECONDS

    def clear(self) -> None:
        """When no writer is left."""
        with self._cleared:
            self._closed_until = 0
            self._cleared.notify_all()

    def _stop(self) -> None:
        self._running.pop(threading.get_ident(), None)
        self._stopped.notify()
