"""Keeping the cached prompt in step with the catalog.

The primer reads the catalog itself, so it sees a change from any process, made by any means.
"""

import time
from collections.abc import Callable
from typing import NamedTuple

from django.dispatch import Signal

from chat.local.backend import Backend, Prefix
from chat.local.catalog import catalog_digest, read_catalog
from chat.local.prompt import local_prompt
from market.importing.services.activity import is_importing

POLL_SECONDS = 0.5
LONGEST_DEBOUNCE = 5.0
LONGEST_IMPORT = 300.0
"""An import is waited out, so that it costs one priming, but not imports without end."""

prompt_read = Signal()
"""Sent with `seconds`, `prefix_tokens`, `read_tokens` and `source`, which is read or snapshot."""


class Primed(NamedTuple):
    """What the cache holds."""

    catalog_digest: str
    prefix: Prefix


class Primer:
    def __init__(self, backend: Backend, clock: Callable[[], float] = time.monotonic) -> None:
        self._backend, self._clock = backend, clock
        self._last_seen = ""
        self._stale_since: float | None = None
        self.primed: Primed | None = None

    def poll(self) -> None:
        """Prime once a change has held still for one poll, or a burst has gone on too long."""
        catalog = read_catalog()
        digest, previous = catalog_digest(catalog), self._last_seen
        self._last_seen = digest
        if self.primed and self.primed.catalog_digest == digest:
            self._stale_since = None
            self._backend.check()
            return
        if self._stale_since is None:
            self._stale_since = self._clock()
        stale_for = self._clock() - self._stale_since
        if self.primed and stale_for < LONGEST_IMPORT and is_importing():
            return
        if not self.primed or digest == previous or stale_for >= LONGEST_DEBOUNCE:
            started = time.monotonic()
            prefix = self._backend.prime(local_prompt(catalog, self._backend.count_tokens))
            self.primed, self._stale_since = Primed(digest, prefix), None
            # A change to a listing that the prompt has no room for leaves nothing to read.
            if prefix.read_tokens != 0 or prefix.restored:
                prompt_read.send(
                    Primer,
                    seconds=time.monotonic() - started,
                    prefix_tokens=prefix.tokens,
                    read_tokens=prefix.tokens if prefix.read_tokens is None else prefix.read_tokens,
                    source="snapshot" if prefix.restored else "read",
                )
