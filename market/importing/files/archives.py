"""Opens a zip file without trusting what it says about itself."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from market.importing.files.sheets import UnreadableFile
from market.importing.limits import MEGABYTE

DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError)
"""What the zipfile module raises for a broken or encrypted archive."""
MAX_DIRECTORY_BYTES = 16 * MEGABYTE


class _File(io.FileIO):
    """ZipFile reads the list of names in one piece, and then needs many times its size."""

    listed = False

    def read(self, size: int | None = -1, /) -> bytes:
        if not self.listed and (size or 0) > MAX_DIRECTORY_BYTES:
            raise UnreadableFile("The zip file holds too many files.")
        return super().read(size)


@contextmanager
def open_archive(path: Path, damaged: str) -> Iterator[zipfile.ZipFile]:
    with _File(path) as file:
        try:
            archive = zipfile.ZipFile(file)
        except DAMAGE:
            raise UnreadableFile(damaged) from None
        file.listed = True
        # The other methods unpack a whole block at once, however large it turns out.
        methods = {member.compress_type for member in archive.infolist()}
        if methods - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
            raise UnreadableFile("The zip file is packed in an unusual way. Use Deflate.")
        with archive:
            yield archive
