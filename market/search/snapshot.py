"""The stock on disk. Its arrays are mapped, not read, so that processes share their memory.

Each segment is a file that never changes, and one more file lists them.
"""

import mmap
import pickle
import secrets
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, cast

from django.conf import settings
from filelock import FileLock
from xxhash import xxh3_64_digest, xxh3_64_intdigest

from market.search.segment import Segment
from market.search.stock import Stock

LIST = "stock"
ALIGNMENT = 64
SEAL = 8
SHAPED_BY = (
    "core/text.py core/units.py listings/attributes/schema.py listings/attributes/stated.py "
    "listings/attributes/values.py listings/models.py search/attributes.py search/goods.py "
    "search/goods.txt search/grammar.py search/index.py search/segment.py search/snapshot.py "
    "search/stock.py search/terms.py search/titles.py search/vectors.py search/words.py"
)
"""The code that decides what a segment holds."""


def folder() -> Path:
    return Path(settings.PARLEY_DATA_DIR) / "search"


def lock() -> FileLock:
    """Whoever writes holds it."""
    return FileLock(settings.PARLEY_DATA_DIR / "search.lock")


def version() -> tuple[int, int] | None:
    try:
        status = (folder() / LIST).stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns


def mapped(stock: Stock) -> Stock:
    """The same, with each of its segments in a file."""

    def saved(segment: Segment) -> Segment:
        if segment.name and (folder() / segment.name).exists():
            return segment
        _write(name := secrets.token_hex(8), replace(segment, name=name))
        return cast(Segment, _read(name))

    return replace(stock, segments=[saved(each) for each in stock.segments])


def save(stock: Stock, *notes: object) -> None:
    """Of a `mapped` stock."""
    _write(LIST, ([each.name for each in stock.segments], stock.live, dict(stock.codes), notes))


def load(known: Stock) -> tuple[Stock, Any] | None:
    """The stock and its notes. None if there is none, or it is damaged or from other code."""
    segments = {each.name: each for each in known.segments}
    try:
        names, live, codes, notes = _read(LIST)
        return Stock([segments.get(name) or _read(name) for name in names], live, codes), notes
    except (OSError, ValueError):
        return None


def forget_all_but(stock: Stock) -> None:
    """A process that has mapped a file keeps it until it lets go."""
    for path in folder().glob("*"):
        if path.name not in (LIST, *(each.name for each in stock.segments)):
            path.unlink()


def _write(name: str, value: object) -> None:
    buffers = list[pickle.PickleBuffer]()
    head = pickle.dumps(value, protocol=5, buffer_callback=buffers.append)
    folder().mkdir(exist_ok=True)
    with (draft := folder() / "draft").open("w+b") as file:
        pickle.dump((head, [buffer.raw().nbytes for buffer in buffers]), file)
        for buffer in buffers:
            file.writelines((bytes(-file.tell() % ALIGNMENT), buffer.raw()))
        file.flush()
        file.write(xxh3_64_digest(mmap.mmap(file.fileno(), 0), _code_digest()))
    draft.replace(folder() / name)


def _read(name: str) -> Any:
    with (folder() / name).open("rb") as file:
        view = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        if view[-SEAL:] != xxh3_64_digest(view[:-SEAL], _code_digest()):
            raise ValueError(f"{name} does not match its checksum.")
        (head, sizes), end = pickle.load(file), file.tell()
    starts = [(end := end + -end % ALIGNMENT + size) - size for size in sizes]
    return pickle.loads(head, buffers=[view[at:][:n] for at, n in zip(starts, sizes, strict=True)])


@cache
def _code_digest() -> int:
    market = Path(__file__).parents[1]
    return xxh3_64_intdigest(b"".join((market / name).read_bytes() for name in SHAPED_BY.split()))
