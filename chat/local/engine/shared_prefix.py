"""The one copy of the prompt in llama.cpp's cache, and how it is replaced while in use."""

import time
from functools import partial

from chat.local.backend import BackendError, Prefix
from chat.local.engine.llama import BATCH, Llama, Read
from chat.local.engine.scheduler import Scheduler
from chat.local.engine.snapshots import Snapshots, digest, shared_length

PRIMING_CHUNK = 32
SNAPSHOT_EVERY = 60
"""Seconds. A busy catalog would otherwise write tens of megabytes for each change."""
_LIVE, _NEXT, FIRST_OPENING = range(3)


class SharedPrefix:
    """`share` is for the scheduler's thread, and the rest for the primer's."""

    def __init__(
        self,
        llama: Llama,
        scheduler: Scheduler,
        openings: list[list[int]],
        snapshots: Snapshots | None,
    ) -> None:
        self._llama, self._alone, self._snapshots = llama, scheduler.alone, snapshots
        self._openings = dict(enumerate(openings, FIRST_OPENING))
        self._opened = False
        self._seconds_per_token = 0.0
        self._saved: list[int] = []
        self._next_save = 0.0
        self.tokens: list[int] = []

    def share(self, turn: list[int], sequence: int) -> int:
        """Start a visitor's sequence with all that is cached of their prompt. Gives its length."""
        if not self.tokens:
            raise BackendError("The local model has not read its prompt yet.", "loading")
        fitting = ((s, len(o)) for s, o in self._openings.items() if turn[: len(o)] == o)
        source, extra = next(fitting, (_LIVE, 0)) if self._opened else (_LIVE, 0)
        self._llama.share(source, sequence, len(self.tokens) + extra)
        return len(self.tokens) + extra

    def replace(self, tokens: list[int]) -> Prefix:
        restored = not self.tokens and self._restore(tokens)
        kept = self._reusable(self.tokens, tokens)
        if tokens != self.tokens:
            self._alone(partial(self._llama.share, _LIVE, _NEXT, kept))
            # Until the first prompt is read, there is nobody to keep waiting.
            in_use = bool(self.tokens) and not restored
            size = PRIMING_CHUNK if in_use else BATCH
            seconds = sum(
                self._alone(partial(self._read, start, tokens[start : start + size]))
                for start in range(kept, len(tokens), size)
            )
            if kept < len(tokens):
                self._seconds_per_token = seconds / (len(tokens) - kept)
            self._alone(partial(self._switch_to, tokens))
        # After a restart visitors are waiting, and can be answered without this.
        if not restored:
            self.tend()
        return Prefix(len(tokens), digest(str(tokens)), len(tokens) - kept, restored)

    def tend(self) -> None:
        """Cache the openings too, and save a snapshot, when each is due."""
        if self.tokens and not self._opened:
            self._alone(self._read_openings)
        if self._snapshots and self.tokens != self._saved and time.monotonic() >= self._next_save:
            state = self._alone(partial(self._llama.export, _LIVE))
            self._snapshots.save(self.tokens, state, self._seconds_per_token)
            self._saved, self._next_save = self.tokens, time.monotonic() + SNAPSHOT_EVERY

    def _reusable(self, cached: list[int], wanted: list[int]) -> int:
        kept = shared_length(cached, wanted)
        return kept if kept == len(cached) or self._llama.can_shorten(len(cached)) else 0

    def _restore(self, wanted: list[int]) -> bool:
        if not (self._snapshots and (found := self._snapshots.load(wanted))):
            return False
        note, state = found
        try:
            self._alone(partial(self._load, note.tokens, state))
        except BackendError:
            self._snapshots.discard()
            return False
        self._saved, self._seconds_per_token = note.tokens, note.seconds_per_token
        return True

    def _read(self, start: int, tokens: list[int]) -> float:
        started = time.monotonic()
        self._llama.adapt(False)
        self._llama.read([Read(_NEXT, start, tokens, 0)])
        return time.monotonic() - started

    def _switch_to(self, tokens: list[int]) -> None:
        """By way of a copy, into the cache's first cells: attention spans any gaps too."""
        self._load(tokens, self._llama.export(_NEXT))

    def _load(self, tokens: list[int], state: bytes) -> None:
        self.tokens, self._opened = [], False
        self._llama.start_from(state, _LIVE)
        self.tokens = tokens

    def _read_openings(self) -> None:
        for sequence in self._openings:
            self._llama.share(_LIVE, sequence, len(self.tokens))
        self._llama.adapt(True)
        self._llama.read([Read(s, len(self.tokens), o, 0) for s, o in self._openings.items()])
        self._opened = True
