"""Whether this host is serving anyone, so that work that can wait does.

A low priority is not enough: the work would still halve the speed of a core's other hyperthread.
"""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.conf import settings

POLL_SECONDS = 0.02


@contextmanager
def serving() -> Iterator[None]:
    with _locked(fcntl.LOCK_SH):
        yield


def wait_for_a_lull(most_seconds: float) -> bool:
    """Whether one came in time."""
    deadline = time.monotonic() + most_seconds
    while time.monotonic() < deadline:
        if not is_serving():
            return True
        time.sleep(POLL_SECONDS)
    return False


def is_serving() -> bool:
    with _locked(fcntl.LOCK_EX) as is_taken:
        return is_taken


@contextmanager
def _locked(kind: int) -> Iterator[bool]:
    """Never waits and never fails. True if another holds the lock in its place."""
    with ExitStack() as closing:
        try:
            file = os.open(settings.PARLEY_DATA_DIR / "traffic.lock", os.O_CREAT, 0o600)
            closing.callback(os.close, file)
            fcntl.flock(file, kind | fcntl.LOCK_NB)
        except OSError as error:
            is_taken = isinstance(error, BlockingIOError)
        else:
            is_taken = False
        yield is_taken
