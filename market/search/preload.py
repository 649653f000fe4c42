"""Paying for a search's loading before a visitor has to: at the start, and after a large import."""

import logging
import threading
import time

from django.db import Error, connection

from market.search.embedder import get_embedder
from market.search.spelling import dictionary
from market.search.stock import current_stock
from market.search.vectors import store

POLL_SECONDS = 2

logger = logging.getLogger(__name__)


def warm_up() -> None:
    threading.Thread(target=_follow, name="search-warm-up", daemon=True).start()


def catch_up() -> None:
    dictionary()
    current_stock()
    if embedder := get_embedder():
        embedder.embed("warm")
        store.top_up()


def _follow() -> None:
    is_failing = False
    while True:
        try:
            catch_up()
            is_failing = False
        except Error as error:
            if not is_failing:
                logger.warning("Search cannot read the catalog: %s", error)
            is_failing = True
            connection.close()
        time.sleep(POLL_SECONDS)
