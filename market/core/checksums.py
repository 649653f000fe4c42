"""Noticing that a model's file has changed since it was made: damaged weights still load."""

import hashlib
from contextlib import suppress
from pathlib import Path


def note_checksum(path: Path, *, content: Path | None = None) -> None:
    """Beside it, as sha256sum writes it. `content` is a draft that is about to become `path`."""
    _note(path).write_text(f"{_digest(content or path)}  {path.name}\n", encoding="utf-8")


def note_checksum_if_missing(path: Path) -> None:
    """A file that came without one is guarded from now on, unless its folder is read-only."""
    if not _noted(path):
        with suppress(OSError):
            note_checksum(path)


def is_damaged(path: Path) -> bool:
    """A file without a checksum is taken on trust."""
    return bool(noted := _noted(path)) and noted != _digest(path)


def _noted(path: Path) -> str:
    try:
        return _note(path).read_text(encoding="utf-8", errors="replace")[:64].lower()
    except FileNotFoundError:
        return ""


def _note(path: Path) -> Path:
    return path.with_name(f"{path.name}.sha256")


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
