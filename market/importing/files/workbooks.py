"""Reads an xlsx workbook, by way of `workbook_reader`."""

import json
import os
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path

from market.importing import limits
from market.importing.files.archives import DAMAGE, open_archive
from market.importing.files.sheets import START_ROWS, Record, Sheet, UnreadableFile

DAMAGED = "The file is not an xlsx workbook, or it is damaged. Save it again as xlsx or CSV."
TOO_LARGE = "The workbook is too large once unpacked. Save it as CSV."
MAX_SECONDS = 300
MAX_EXPANSION = 100
SMALL = 20 * limits.MEGABYTE


@contextmanager
def workbook_sheets(path: Path) -> Iterator[list[Sheet]]:
    _check_size(path)
    with tempfile.TemporaryDirectory() as folder:
        _convert(path, folder)
        yield [_sheet(file) for file in sorted(Path(folder).iterdir())]


def _check_size(path: Path) -> None:
    """The declared sizes can be trusted, because zipfile unpacks no more than they say."""
    with open_archive(path, DAMAGED) as archive:
        if "[Content_Types].xml" not in archive.namelist():
            raise UnreadableFile("This is an archive or an ods file. Use a CSV, TSV or xlsx file.")
        plausible = SMALL + MAX_EXPANSION * path.stat().st_size
        most = min(plausible, limits.MAX_WORKBOOK_MEGABYTES * limits.MEGABYTE)
        if sum(member.file_size for member in archive.infolist()) > most:
            raise UnreadableFile(TOO_LARGE)
        sheets = (name for name in archive.namelist() if name.startswith("xl/worksheets/"))
        if any(_fewest_rows(archive, name) > limits.MAX_ROWS + START_ROWS for name in sheets):
            raise UnreadableFile(f"A sheet has over {limits.MAX_ROWS:,} rows. Split it in parts.")


def _fewest_rows(archive: zipfile.ZipFile, name: str) -> int:
    """Counts the rows that end in a value, in a hundredth of the time that parsing takes."""
    try:
        with archive.open(name) as sheet:
            chunks = iter(partial(sheet.read, limits.MEGABYTE), b"")
            ends = (b"</v></c></row>", b"</is></c></row>")
            return sum(chunk.count(end) for chunk in chunks for end in ends)
    except DAMAGE:
        raise UnreadableFile(DAMAGED) from None


def _convert(path: Path, folder: str) -> None:
    command = [sys.executable, "-m", f"{__package__}.workbook_reader", str(path.resolve()), folder]
    # openpyxl imports NumPy, whose BLAS would take 40 MB of the reader's memory for every core.
    env = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    try:
        reader = subprocess.run(
            command,
            cwd=Path(__file__).parents[3],
            env=env,
            capture_output=True,
            timeout=MAX_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise UnreadableFile(TOO_LARGE) from None
    if reader.returncode:
        raise UnreadableFile(DAMAGED if DAMAGED.encode() in reader.stderr else TOO_LARGE)


def _sheet(file: Path) -> Sheet:
    with file.open() as lines:
        name = json.loads(next(lines))
    return Sheet(list(islice(_records(file), START_ROWS)), partial(_records, file), name)


def _records(file: Path) -> Iterator[Record]:
    with file.open() as lines:
        yield from map(json.loads, islice(lines, 1, None))
