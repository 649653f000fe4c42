"""Paying for the first search's loading before a visitor has to."""

import logging
import threading
import time

from django.db import DatabaseError, connection

from market.queries import for_sale
from market.search.embedder import get_embedder, is_enabled
from market.search.spelling import dictionary
from market.search.titles import read_title
from market.search.vectors import store

POLL_SECONDS = 2
TITLES = 30000

logger = logging.getLogger(__name__)


def warm_up() -> None:
    threading.Thread(target=_load, name="search-warm-up", daemon=True).start()


def _load() -> None:
    dictionary()
    try:
        for title in for_sale().order_by("-pk").values_list("title", flat=True)[:TITLES]:
            read_title(title)
        connection.close()
        while is_enabled():
            if embedder := get_embedder():
                store.closeness(embedder.embed("warm"))
                break
            time.sleep(POLL_SECONDS)
    except DatabaseError as error:
        logger.warning("Search was not warmed up: %s", error)
    finally:
        connection.close()
