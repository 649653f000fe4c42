"""The data folder and the secret key that is generated in it."""

import fcntl
import os
import secrets
from contextlib import AbstractContextManager
from pathlib import Path

from filelock import FileLock, Timeout

from parley.environment import SettingError

DATABASE = "parley.sqlite3"
PHOTOS = "photos"
SECRET_KEY = "secret_key"
CLAIM = "serve.lock"


def create(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SettingError(f"Cannot create PARLEY_DATA_DIR {folder}: {error.strerror}.") from error
    if not os.access(folder, os.R_OK | os.W_OK | os.X_OK):
        raise SettingError(f"PARLEY_DATA_DIR {folder} must be writable by this user.")


def claim(folder: Path) -> AbstractContextManager[object]:
    """Held for as long as the store is served or restored."""
    try:
        return FileLock(folder / CLAIM).acquire(blocking=False)
    except Timeout:
        raise SettingError(
            f"Parley is already serving {folder}: stop it, or set another PARLEY_DATA_DIR."
        ) from None


def is_claimed(folder: Path) -> bool:
    """Asks without creating the lock's file, which would then belong to whoever asked."""
    try:
        with (folder / CLAIM).open("rb") as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def secret_key(folder: Path) -> str:
    """Processes that start together on a new folder all get the same key."""
    path = folder / SECRET_KEY
    try:
        if not path.exists():
            with FileLock(folder / "secret_key.lock"):
                if not path.exists():
                    _write_key(path)
        key = path.read_text(encoding="ascii", errors="replace").strip()
    except OSError as error:
        raise SettingError(f"Cannot use the secret key {path}: {error.strerror}.") from error
    if not key:
        raise SettingError(
            f"The secret key {path} is empty: restore it, or delete it for a new one."
        )
    return key


def _write_key(path: Path) -> None:
    draft = path.with_suffix(".part")
    with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
        file.write(secrets.token_urlsafe(50))
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
