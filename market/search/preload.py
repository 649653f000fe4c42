"""Paying for a search's loading before a visitor has to: at the start, and after a large import."""

import threading
import time

from django.db import Error, connection

from market.search.embedder import get_embedder
from market.search.keeper import current_stock

POLL_SECONDS = 2
START_SECONDS = 1
"""How long a worker puts off serving. A larger catalog is read while it serves other pages."""

_is_loaded = threading.Event()
_is_loaded.set()


def warm_up() -> None:
    _is_loaded.clear()
    threading.Thread(target=_follow, name="search-warm-up", daemon=True).start()
    _is_loaded.wait(START_SECONDS)


def is_loading() -> bool:
    """Whether a search would have to wait for this worker to load the catalog or the embedder."""
    return not _is_loaded.is_set()


def catch_up() -> None:
    current_stock()
    if embedder := get_embedder():
        embedder.embed("warm")
    _is_loaded.set()


def _follow() -> None:
    while True:
        try:
            catch_up()
        except Error:  # The next search meets it too, and reports it.
            connection.close()
        time.sleep(POLL_SECONDS)
