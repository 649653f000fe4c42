"""Each process's stock. It starts from the saved one, and is brought up to date for every search.

Whichever process first finds much to read does so for all, and the others wait for its snapshot.
"""

import logging
import secrets
import threading
from collections.abc import Sequence
from typing import Any

from django.db import OperationalError, connection

from market.listings.queries import for_sale
from market.search import changes, snapshot
from market.search.stock import FULL, Stock

WORTH_SAVING = 1000

logger = logging.getLogger(__name__)


class StockKeeper:
    def __init__(self) -> None:
        self._stock, self._unsaved = Stock.of(), 0
        self._mark: Any = None
        self._version: object = None
        self._lock = threading.RLock()

    def at_hand(self) -> Stock | None:
        """None if that would take long."""
        with self._lock:
            mark, changed = self._news()
            if changed is None or len(changed) >= WORTH_SAVING:
                return None
            return self._caught_up(mark, changed)

    def current(self) -> Stock:
        if stock := self.at_hand():
            return stock
        try:
            self.save()
        except (OSError, OperationalError) as error:
            logger.warning("Cannot save the search index, so it is kept in memory: %s", error)
        with self._lock:
            return self._caught_up(*self._news())

    def save(self, *, at_once: bool = False) -> None:
        """Spares the other processes from reading, and from holding, what has been written."""
        if connection.in_atomic_block:  # It may hold the write lock that another saver waits for.
            return
        with snapshot.lock():
            with self._lock:
                mark, changed = self._news()
                (stock, ids), unsaved = self._start(changed), self._unsaved
            if min(unsaved, stock.size) + len(ids) < (1 if at_once else WORTH_SAVING):
                return
            # First, so that a busy database cannot undo minutes of reading.
            changes.log(witness := -1 - secrets.randbits(62))
            try:
                for start in range(0, len(ids) or 1, FULL):
                    stock = snapshot.mapped(stock.updated(ids[start : start + FULL]).compacted())
                with self._lock:
                    snapshot.save(stock, mark, witness)
                    self._stock, self._mark, self._unsaved = stock, mark, 0
                    self._version = snapshot.version()
            finally:
                snapshot.forget_all_but(self._stock)

    def _news(self) -> tuple[Any, list[int] | None]:
        """Takes up any newer snapshot, and then says what was written since."""
        if (version := snapshot.version()) != self._version:
            if saved := snapshot.load(self._stock):
                stock, (mark, witness) = saved
                # A database that lacks the witness is another, or came from an earlier backup.
                if witness in (changes.changed_since(mark)[1] or ()):
                    self._stock, self._mark, self._unsaved = stock, mark, 0
            self._version = version
        mark, changed = changes.changed_since(self._mark)
        return mark, changed and [pk for pk in changed if pk > 0]

    def _start(self, changed: Sequence[int] | None) -> tuple[Stock, Sequence[int]]:
        if changed is None:
            return Stock.of(), list(for_sale().order_by("pk").values_list("pk", flat=True))
        return self._stock, changed

    def _caught_up(self, mark: Any, changed: Sequence[int] | None) -> Stock:
        stock, ids = self._start(changed)
        stock = stock.updated(ids)
        # What a transaction sees may yet be rolled back, and is not for other threads.
        if not connection.in_atomic_block:
            self._stock, self._mark = stock, mark
            self._unsaved += len(ids)
        return stock


_keeper = StockKeeper()
current_stock, stock_at_hand, save_stock = _keeper.current, _keeper.at_hand, _keeper.save
