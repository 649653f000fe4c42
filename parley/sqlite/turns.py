"""The queue for SQLite's write lock.

SQLite has none: a writer sleeps and tries again, ever less often, so whoever has waited longest is
the least likely to get it. Here a process's threads wait in order of arrival. The first of them
then holds a gate while it waits for the lock, so that no other process can push in.
"""

import fcntl
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_POLL_SECONDS = 0.002
_WRITERS_SWITCH_SECONDS = 0.0002
_USUAL_SWITCH_SECONDS = sys.getswitchinterval()


class Queue:
    """Of this process's threads. It is the turn of the one at its head."""

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._places: deque[threading.Event] = deque()

    def __len__(self) -> int:
        return len(self._places)

    @contextmanager
    def turn(self, deadline: float) -> Iterator[None]:
        """Raises TimeoutError."""
        place = threading.Event()
        try:
            with self._guard:
                self._places.append(place)
                self._call_next()
            if not place.wait(deadline - time.monotonic()):
                raise TimeoutError
            yield
        finally:
            with self._guard:
                self._places.remove(place)
                self._call_next()

    def _call_next(self) -> None:
        # A writer gives up the GIL at each call into SQLite. To get it back it would wait 5 ms for
        # every thread that is drawing a page, and hold the write lock all that time.
        sys.setswitchinterval(_WRITERS_SWITCH_SECONDS if self._places else _USUAL_SWITCH_SECONDS)
        if self._places:
            self._places[0].set()


_queues: dict[str, Queue] = {}
os.register_at_fork(after_in_child=_queues.clear)


def queue_for(database: str) -> Queue:
    return _queues.setdefault(database, Queue())


@contextmanager
def gate(database: str, deadline: float) -> Iterator[None]:
    """Raises TimeoutError. It locks the folder, as closing the file would drop SQLite's locks."""
    folder = os.open(Path(database).parent, os.O_RDONLY)
    try:
        while True:
            try:
                fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if time.monotonic() >= deadline:
                    raise TimeoutError from None
                time.sleep(_POLL_SECONDS)
        yield
    finally:
        os.close(folder)
