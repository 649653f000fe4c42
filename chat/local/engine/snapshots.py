"""The cached prefix on disk, so that a restart need not read the prompt again.

A store keeps one, in its own data folder: the cache's bytes, and a note that describes them.
"""

import contextlib
import hashlib
import logging
import time
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter

logger = logging.getLogger(__name__)

MAX_BYTES = 512 * 2**20


@dataclass(frozen=True)
class Note:
    engine: str
    """The model, and every setting that shapes the cache."""
    tokens: list[int]
    checksum: int
    seconds_per_token: float
    """What reading the prompt was measured to cost."""
    seconds_to_load: float


_NOTE = TypeAdapter(Note)


class Snapshots:
    def __init__(self, folder: Path, engine: str) -> None:
        self._folder, self._engine = folder, engine

    def load(self, wanted: Sequence[int]) -> tuple[Note, bytes] | None:
        """The snapshot, if it holds enough of these tokens to be faster than reading them."""
        for path in self._folder.glob("prefix-*.json"):
            try:
                note = _NOTE.validate_json(path.read_bytes())
                saved = shared_length(note.tokens, wanted) * note.seconds_per_token
                if note.engine != self._engine or saved <= note.seconds_to_load:
                    continue
                if path != self._path(note.tokens):
                    raise ValueError("its tokens have changed")
                return self._measure(note)
            except (OSError, ValueError) as error:
                logger.warning("A damaged snapshot of the prompt is discarded: %r", error)
                self.discard()
        return None

    def save(self, tokens: list[int], state: bytes, seconds_per_token: float) -> None:
        """A snapshot only shortens the next start, so a full disk is no reason to fail."""
        path = self._path(tokens)
        try:
            if len(state) <= MAX_BYTES:
                path.with_suffix(".bin").write_bytes(state)
                self._measure(Note(self._engine, tokens, zlib.crc32(state), seconds_per_token, 0))
                self.discard(but=path.stem)
        except (OSError, ValueError) as error:
            logger.warning("The prompt's snapshot was not saved: %s", error)
            self.discard()

    def discard(self, but: str = "") -> None:
        for path in self._folder.glob("prefix-*"):
            if path.stem != but:
                with contextlib.suppress(OSError):
                    path.unlink()

    def _measure(self, note: Note) -> tuple[Note, bytes]:
        """Read and check the bytes, and note how long that took."""
        path, started = self._path(note.tokens), time.monotonic()
        state = path.with_suffix(".bin").read_bytes()
        if zlib.crc32(state) != note.checksum:
            raise ValueError("its checksum is wrong")
        note = replace(note, seconds_to_load=time.monotonic() - started)
        path.write_bytes(_NOTE.dump_json(note))
        return note, state

    def _path(self, tokens: list[int]) -> Path:
        return self._folder / f"prefix-{digest(f'{self._engine} {tokens}')}.json"


def shared_length(first: Sequence[int], second: Sequence[int]) -> int:
    differing = (i for i, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
