import re
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3 import base

from parley.sqlite.turns import gate, queue_for

_WRITES = re.compile(r"\s*(BEGIN IMMEDIATE|INSERT|UPDATE|DELETE|REPLACE)\b", re.IGNORECASE)
_OVERRUN_SECONDS = 1


class DatabaseWrapper(base.DatabaseWrapper):
    """A turn lasts for one transaction, or for one statement outside any."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._turn = ExitStack()
        self.execute_wrappers.append(self._execute_in_turn)

    def _execute_in_turn(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        if self.connection.in_transaction or not _WRITES.match(sql):
            return execute(sql, *rest)
        name, usual = str(self.settings_dict["NAME"]), self.settings_dict["OPTIONS"]["timeout"]
        deadline = time.monotonic() + usual
        # SQLite ends a transaction by itself at some errors, such as a full disk.
        self._turn.close()
        try:
            self._turn.enter_context(queue_for(name).turn(deadline))
            with gate(name, deadline), self._waiting_until(deadline, usual):
                return execute(sql, *rest)
        except TimeoutError:
            raise OperationalError("database is locked") from None
        finally:
            self._end_turn_if_done()

    @contextmanager
    def _waiting_until(self, deadline: float, usual: float) -> Iterator[None]:
        """Time spent in the queue comes off SQLite's own wait."""
        left = max(deadline - time.monotonic(), 0)
        if usual - left < _OVERRUN_SECONDS:
            yield
            return
        self.connection.execute(f"PRAGMA busy_timeout = {left * 1000:.0f}")
        try:
            yield
        finally:
            self.connection.execute(f"PRAGMA busy_timeout = {usual * 1000:.0f}")

    def _end_turn_if_done(self) -> None:
        if self.connection is None or not self.connection.in_transaction:
            self._turn.close()

    def _commit(self) -> None:
        try:
            super()._commit()  # type: ignore[misc]
        finally:
            self._end_turn_if_done()

    def _rollback(self) -> None:
        with self._turn:
            super()._rollback()  # type: ignore[misc]

    def _close(self) -> None:
        with self._turn:
            super()._close()  # type: ignore[misc]
