"""Paying for a search's loading before a visitor has to: at the start, and after a large import."""

import threading
import time

from django.db import Error, connection

from market.search.embedder import get_embedder
from market.search.keeper import current_stock
from market.search.spelling import dictionary

POLL_SECONDS = 2
START_SECONDS = 1
"""How long a worker puts off serving. A larger catalog is read while it serves other pages."""

_has_catalog = threading.Event()
_has_catalog.set()


def warm_up() -> None:
    _has_catalog.clear()
    threading.Thread(target=_follow, name="search-warm-up", daemon=True).start()
    _has_catalog.wait(START_SECONDS)


def is_loading() -> bool:
    """Whether a search would have to wait for this worker's first reading of the catalog."""
    return not _has_catalog.is_set()


def catch_up() -> None:
    current_stock()
    _has_catalog.set()
    dictionary()
    if embedder := get_embedder():
        embedder.embed("warm")


def _follow() -> None:
    while True:
        try:
            catch_up()
        except Error:  # The next search meets it too, and reports it.
            connection.close()
        time.sleep(POLL_SECONDS)
