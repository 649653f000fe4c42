"""A value on disk whose arrays are mapped, not read, so that processes share their memory."""

import mmap
import pickle
from functools import cache
from pathlib import Path
from typing import Any

from django.conf import settings
from filelock import FileLock
from xxhash import xxh3_64_digest, xxh3_64_intdigest

NAME = "search.snapshot"
ALIGNMENT = 64
SEAL = 8


def save(value: object) -> None:
    path, buffers = settings.PARLEY_DATA_DIR / NAME, list[pickle.PickleBuffer]()
    head = pickle.dumps(value, protocol=5, buffer_callback=buffers.append)
    with FileLock(f"{path}.lock"), (draft := path.with_suffix(".draft")).open("w+b") as file:
        try:
            pickle.dump((head, [buffer.raw().nbytes for buffer in buffers]), file)
            for buffer in buffers:
                file.writelines((bytes(-file.tell() % ALIGNMENT), buffer.raw()))
            file.flush()
            file.write(xxh3_64_digest(mmap.mmap(file.fileno(), 0), _code_digest()))
            file.flush()
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def load() -> Any:
    """None if there is none, or if it is damaged or was written by other code."""
    seed = _code_digest()
    try:
        with (settings.PARLEY_DATA_DIR / NAME).open("rb") as file:
            view = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
            if view[-SEAL:] != xxh3_64_digest(view[:-SEAL], seed):
                return None
            (head, sizes), end = pickle.load(file), file.tell()
    except (OSError, ValueError):
        return None
    starts = [(end := end + -end % ALIGNMENT + size) - size for size in sizes]
    return pickle.loads(head, buffers=[view[at:][:n] for at, n in zip(starts, sizes, strict=True)])


@cache
def _code_digest() -> int:
    paths = (path for end in ("*.py", "*.txt") for path in Path(__file__).parents[1].rglob(end))
    return xxh3_64_intdigest(b"".join(path.read_bytes() for path in sorted(paths)))
