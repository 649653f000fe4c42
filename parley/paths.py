"""Where things live, in a checkout and when installed from a wheel."""

import os
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside this package; a checkout has them beside it.
INSTALLED = (PACKAGE / "templates").is_dir()
ASSETS = PACKAGE if INSTALLED else PACKAGE.parent


def cache_dir() -> Path:
    return _user_folder("XDG_CACHE_HOME", ".cache")


def default_data_dir() -> Path:
    return _user_folder("XDG_DATA_HOME", ".local/share") if INSTALLED else PACKAGE.parent / "data"


def default_env_file() -> Path:
    return (Path.cwd() if INSTALLED else PACKAGE.parent) / ".env"


def python_path() -> str:
    """The PYTHONPATH with which a new process imports this same Parley, from any folder."""
    checkout = "" if INSTALLED else str(PACKAGE.parent)
    return os.pathsep.join(filter(None, (checkout, os.environ.get("PYTHONPATH"))))


def _user_folder(variable: str, fallback: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / fallback) / "parley"
