"""One archive of everything in the data folder that cannot be rebuilt."""

import contextlib
import os
import sqlite3
import tarfile
import tempfile
from pathlib import Path

from parley import data_dir


def write_backup(*, folder: Path, target: Path, with_database: bool) -> None:
    """Safe while the site runs. The archive appears whole or not at all, for its owner only."""
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".backup-") as scratch:
        draft = Path(scratch) / "archive"
        draft.touch(mode=0o600)
        with tarfile.open(draft, "w:gz", compresslevel=3, dereference=True) as archive:
            # The database goes first, so that the photos of its rows already exist.
            if with_database:
                snapshot = Path(scratch) / data_dir.DATABASE
                _copy_database(folder / data_dir.DATABASE, snapshot)
                archive.add(snapshot, data_dir.DATABASE)
            for path in [folder / data_dir.SECRET_KEY, *_files(folder / data_dir.PHOTOS)]:
                # A seller may remove a photo meanwhile, and the key may be in the environment.
                with contextlib.suppress(FileNotFoundError):
                    archive.add(path, path.relative_to(folder))
        with draft.open("rb") as file:
            os.fsync(file.fileno())
        draft.replace(target)


def _copy_database(source: Path, target: Path) -> None:
    """A plain copy of the file would miss what is still in the write-ahead log."""
    with (
        contextlib.closing(sqlite3.connect(source)) as live,
        contextlib.closing(sqlite3.connect(target)) as copy,
    ):
        live.backup(copy)


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())
