"""The folder or zip of photos that came with a file.

A name in the file is only ever looked up among the album's own, so it cannot lead out of it.
"""

import io
import os
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

from market.core.errors import Refused
from market.importing.files.archives import DAMAGE, open_archive
from market.importing.files.sheets import UnreadableFile
from market.importing.limits import MAX_PHOTO_FILES
from market.importing.parsing.items import Item
from market.listings.image_decoder import Renditions
from market.listings.images import MAX_BYTES, render_photo
from market.listings.photos import MAX_PHOTOS

NOT_AN_ALBUM = "The photos must be in a folder or a zip file, and this is neither or is damaged."
MAX_NAMES = 100
# A name may itself hold a comma, so a list is first cut only where one has surely ended.
_AFTER_A_NAME = r"(?:(?<=\.\w{3})|(?<=\.\w{4})) ?[,;|]|[,;|\s](?=https?://)"


class Album:
    def __init__(self, names: Iterator[str], read: Callable[[str], bytes]) -> None:
        self._read = read
        listed = sorted(islice(names, MAX_PHOTO_FILES + 1))
        if len(listed) > MAX_PHOTO_FILES:
            raise UnreadableFile(f"There are over {MAX_PHOTO_FILES:,} photos. Import in parts.")
        self._names: dict[str, str | None] = {}
        for name in listed:
            parts = _parts(name)
            if not parts or parts[-1].startswith(".") or "__macosx" in parts:
                continue
            # A short name that two files share means neither.
            for key in {*_endings(parts), parts[-1].rpartition(".")[0]} - {""}:
                self._names[key] = None if key in self._names else name
        self._names |= {"/".join(_parts(name)): name for name in listed}

    def find(self, item: Item) -> tuple[list[str], bool]:
        """The item's files, and whether any that it names is missing."""
        if not item.photos:
            named_after_sku = self._names.get(item.sku.casefold())
            return [named_after_sku] if named_after_sku else [], False
        found: list[str | None] = []
        for line in item.photos.split("\n")[:MAX_NAMES]:
            if whole := None if "://" in line else self._names.get("/".join(_parts(line))):
                found.append(whole)
                continue
            for name in _split(_AFTER_A_NAME, line):
                one = self._look_up(name)
                found += [one] if one else map(self._look_up, _split("[,;|]", name))
        return list(dict.fromkeys(filter(None, found)))[:MAX_PHOTOS], None in found

    def render(self, name: str) -> Renditions:
        try:
            data = self._read(name)
        except DAMAGE:
            raise Refused("That file is damaged or has a password.") from None
        return render_photo(io.BytesIO(data), patient=True)

    def _look_up(self, name: str) -> str | None:
        if "://" in name:
            name = unquote(name.partition("?")[0])
        return next(filter(None, map(self._names.get, _endings(_parts(name)))), None)


@contextmanager
def open_album(path: Path | None) -> Iterator[Album | None]:
    if path is None:
        yield None
    elif path.is_dir():
        yield Album(_files_in(path), lambda name: _bounded(path / name))
    elif path.is_file() and os.access(path, os.R_OK):
        with open_archive(path, NOT_AN_ALBUM) as archive:

            def read(name: str) -> bytes:
                with archive.open(name) as member:
                    return member.read(MAX_BYTES + 1)

            yield Album((name for name in archive.namelist() if not name.endswith("/")), read)
    else:
        raise UnreadableFile(f"Cannot read the photos: {path.name} is missing or not readable.")


def _files_in(folder: Path) -> Iterator[str]:
    for parent, _, names in os.walk(folder):
        for path in (Path(parent, name) for name in names):
            if path.is_file() and not path.is_symlink():
                yield path.relative_to(folder).as_posix()


def _bounded(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MAX_BYTES + 1)


def _split(separators: str, names: str) -> list[str]:
    return [name for name in re.split(separators, names) if name.strip()][:MAX_NAMES]


def _parts(name: str) -> list[str]:
    # A Mac stores an accent apart from its letter.
    name = unicodedata.normalize("NFC", name.strip()).casefold()
    return [part for part in re.split(r"[/\\]", name) if part not in ("", ".")]


def _endings(parts: list[str]) -> list[str]:
    return ["/".join(parts[-length:]) for length in range(min(len(parts), 3), 0, -1)]
