"""This process's copy of what is for sale, brought up to date before each search."""

import threading

import numpy as np
from django.db import connection

from market.listings.models import Listing
from market.listings.queries import for_sale
from market.search import changes
from market.search.codes import Numbers
from market.search.columns import FIELDS, Stock

CHUNK = 500


class StockKeeper:
    def __init__(self) -> None:
        self._stock = Stock.read([])
        self._mark: str | None = None
        self._lock = threading.Lock()

    def current(self) -> Stock:
        with self._lock:
            mark, changed = changes.changed_since(self._mark)
            stock = self._stock
            if changed is None:
                everything = for_sale().order_by("pk").values_list("pk", flat=True).iterator()
                stock = _with_listings(Stock.read([]), np.fromiter(everything, np.int64))
            elif len(changed):
                stock = _with_listings(stock.only(~stock.among(changed)), changed)
            # What a transaction sees may yet be rolled back, and is not for other threads.
            if not connection.in_atomic_block:
                self._stock, self._mark = stock, mark
            return stock


def _with_listings(stock: Stock, ids: Numbers) -> Stock:
    parts = [stock]
    for start in range(0, len(ids), CHUNK):
        wanted = changes.id_list(ids[start : start + CHUNK].tolist())
        # With the status in the WHERE clause, SQLite would walk that index instead of the ids.
        rows = Listing.objects.filter(pk__in=wanted).values_list(*FIELDS, "status")
        parts.append(Stock.read([row for row in rows if row[-1] == Listing.Status.ACTIVE]))
    return Stock.joined(parts)


current_stock = StockKeeper().current
