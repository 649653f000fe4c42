"""Telling a model process that has died from one that is yet to start. Imports no Django.

A dead process cannot answer, so each leaves a note of how far it got.
"""

import contextlib
from pathlib import Path
from typing import Literal

Stage = Literal["loading", "ready"]


def note(data_dir: Path, stage: Stage) -> None:
    # The note only informs the status, so a full disk is no reason to fail.
    with contextlib.suppress(OSError):
        _path(data_dir).write_text(stage, encoding="ascii")


def has_started(data_dir: Path) -> bool:
    return _path(data_dir).exists()


def was_loading(data_dir: Path) -> bool:
    try:
        return _path(data_dir).read_bytes() == b"loading"
    except OSError:
        return False


def forget(data_dir: Path) -> None:
    """For a site that is starting: its last model process was stopped, and did not crash."""
    _path(data_dir).unlink(missing_ok=True)


def _path(data_dir: Path) -> Path:
    return data_dir / "model.stage"
