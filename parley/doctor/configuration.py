"""The settings and the data folder. Imports no Django, which would stop at the first fault."""

import difflib
import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from market.core import disk
from parley import data_dir
from parley.config import Config, load_env_file, read_config
from parley.doctor.findings import SERVE, Findings, clause, fault, ok, size, warning
from parley.environment import SettingError

LOW_BYTES = 10**9
MAKE_ROOM = "Free some space: orders and uploads fail on a full disk."


class _Watched(Mapping[str, str]):
    """Notes which names are asked for, and so learns every setting's name."""

    def __init__(self, variables: Mapping[str, str]) -> None:
        self.variables, self.asked = dict(variables), set[str]()

    def __getitem__(self, name: str) -> str:
        self.asked.add(name)
        return self.variables[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.variables)

    def __len__(self) -> int:
        return len(self.variables)


def check_settings() -> Findings:
    try:
        load_env_file()
    except SettingError as error:
        yield fault(str(error))
        return
    watched = _Watched(os.environ)
    while True:
        try:
            read_config(watched)
            break
        except SettingError as error:
            yield fault(str(error))
            # Without the bad one, the next bad one shows.
            named = [n for n in re.findall(r"[A-Z]+_[A-Z_]+", str(error)) if n in watched.variables]
            if not named:
                return
            del watched.variables[named[0]]
    yield from _misspelt(watched.asked)
    if len(watched) == len(os.environ):
        yield ok("Every setting is valid.")


def _misspelt(known: set[str]) -> Findings:
    endings = {name.removeprefix("PARLEY_"): name for name in known}
    for name in sorted(name for name in os.environ.keys() - known if name.startswith("PARLEY_")):
        for close in difflib.get_close_matches(name.removeprefix("PARLEY_"), endings, 1, 0.8):
            yield warning(
                f"{name} is not a setting, so it is ignored.", f"Did you mean {endings[close]}?"
            )


def check_data_folder(config: Config) -> Findings:
    folder = config.data_dir
    existing = nearest_folder(folder)
    for place in (existing, folder / data_dir.PHOTOS):
        if os.path.exists(place) and (reason := cannot_write(place)):
            advice = "Give it to the user that runs Parley, or set another PARLEY_DATA_DIR."
            if reason in (os.strerror(code).lower() for code in disk.NO_ROOM):
                advice = MAKE_ROOM
            yield fault(f"Nothing can be written in {place}: {reason}.", advice)
            return
    if existing != folder:
        advice = f"{SERVE} starts a new store there. If you have one, correct PARLEY_DATA_DIR."
        yield warning(f"{folder} does not exist.", advice)
    elif not config.secret_key and (folder / data_dir.SECRET_KEY).exists():
        try:
            data_dir.secret_key(folder)
        except SettingError as error:
            yield fault(str(error))
    free = shutil.disk_usage(existing).free
    if free < LOW_BYTES:
        text = f"Only {size(free)} is free on the disk of {folder}."
        yield (fault if free < disk.FULL_BYTES else warning)(text, MAKE_ROOM)
    elif existing == folder:
        yield ok(f"{folder} is writable, with {size(free)} free.")


def nearest_folder(path: Path) -> Path:
    return next(place for place in (path, *path.parents) if os.path.exists(place))


def cannot_write(folder: Path) -> str:
    """Why not. Tried for real, as permissions say nothing of a read-only or full disk."""
    try:
        with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
            file.write(b"x")
    except OSError as error:
        return clause(error.strerror or error).lower()
    return ""
