"""Whether this host is serving anyone, so that work that can wait does.

A low priority is not enough: the work would still halve the speed of a core's other hyperthread.
"""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from django.conf import settings

POLL_SECONDS = 0.05
LULL_SECONDS = 1
"""After a request, another is likely within this time."""


@contextmanager
def serving() -> Iterator[None]:
    with _locked(fcntl.LOCK_SH):
        yield
        with suppress(OSError):
            os.utime(_path())


def wait_for_a_lull(most_seconds: float, length: float = LULL_SECONDS) -> bool:
    """Until no request has been served for `length` seconds. False if that did not come in time."""
    deadline = time.monotonic() + most_seconds
    while time.monotonic() < deadline:
        if not (is_serving() or _served_within(length)):
            return True
        time.sleep(min(POLL_SECONDS, most_seconds))
    return False


def is_serving() -> bool:
    with _locked(fcntl.LOCK_EX) as is_taken:
        return is_taken


def _served_within(seconds: float) -> bool:
    try:
        return 0 <= time.time() - _path().stat().st_mtime < seconds
    except OSError:
        return False


def _path() -> Path:
    return Path(settings.PARLEY_DATA_DIR) / "traffic.lock"


@contextmanager
def _locked(kind: int) -> Iterator[bool]:
    """Never waits and never fails. True if another holds the lock in its place."""
    with ExitStack() as closing:
        try:
            file = os.open(_path(), os.O_CREAT, 0o600)
            closing.callback(os.close, file)
            fcntl.flock(file, kind | fcntl.LOCK_NB)
        except OSError as error:
            is_taken = isinstance(error, BlockingIOError)
        else:
            is_taken = False
        yield is_taken
