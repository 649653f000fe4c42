"""Keeping Python's garbage collector from slowing a process's start and exit."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager


def spare_the_collector() -> None:
    """At its defaults, it takes a sixth of the start-up, and a third of a short command at exit."""
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)


@contextmanager
def loading_for_good() -> Iterator[None]:
    """What is imported stays, so the collector need not look at it, now or later."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
