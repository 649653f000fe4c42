"""Reads a CSV file however it was saved, and finds its header."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

MAX_MEGABYTES = 50
HEADER_WITHIN = 50
DELIMITERS = ",;\t|"
COLUMNS = (
    "sku",
    "title",
    "description",
    "price",
    "category",
    "condition",
    "pickup_place",
    "shipping_price",
)
GUESSED_ENCODING = "windows-1252"
REQUIRED = ("title", "price")
# UTF-32's marks begin with UTF-16's, so they come first.
BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)


class UnreadableFile(Exception):
    """Nothing can be imported. The message names the cause."""


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[tuple[int, list[str]]]
    """Numbered as a spreadsheet would, from the top of the file."""
    encoding: str


def read_table(path: Path) -> Table:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_MEGABYTES * 2**20 + 1)
    except OSError as error:
        raise UnreadableFile(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > MAX_MEGABYTES * 2**20:
        raise UnreadableFile(f"The file is over {MAX_MEGABYTES} MB. Split it into smaller ones.")
    return parse_table(data)


def parse_table(data: bytes) -> Table:
    encoding = _encoding(data)
    text = _decode(data, encoding).replace("\ufeff", "").rstrip("\x1a")
    if not text.strip():
        raise UnreadableFile("The file is empty.")
    delimiter, start, header = _find_header(text)
    for name in COLUMNS:
        if header.count(name) > 1:
            raise UnreadableFile(f"Row {start} has two {name} columns.")
    rows = [
        (number, cells)
        for number, cells in _records(text, delimiter)
        if number > start and any(cell.strip() for cell in cells) and _names(cells) != header
    ]
    return Table(header, rows, encoding)


def _encoding(data: bytes) -> str:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UnreadableFile("This is a spreadsheet or an archive. Save it as CSV first.")
    for mark, encoding in BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    start = data[:200]
    if start.count(0) > len(start) // 4:
        return "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"
    # One valid accent means UTF-8: Windows-1252 would accept a damaged file and garble it all.
    is_utf8 = data.isascii() or not data.decode(errors="ignore").isascii()
    return "utf-8" if is_utf8 else GUESSED_ENCODING


def _decode(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UnreadableFile(
            f"Line {line} has a character in an unknown encoding. Save the file as CSV UTF-8."
        ) from None


def _find_header(text: str) -> tuple[str, int, list[str]]:
    closest: list[str] = []
    for delimiter in DELIMITERS:
        for number, cells in islice(_records(text, delimiter, check=False), HEADER_WITHIN):
            names = _names(cells)
            if all(name in names for name in REQUIRED):
                return delimiter, number, names
            closest = max(closest, names, key=lambda row: len(set(row) & set(COLUMNS)))
    missing = " or ".join(name for name in REQUIRED if name not in closest)
    raise UnreadableFile(
        f"The file has no {missing} column. Its header row should name: {', '.join(COLUMNS)}."
    )


def _names(cells: list[str]) -> list[str]:
    return [re.sub(r"[\s*:]+", " ", cell).strip().casefold() for cell in cells]


def _records(text: str, delimiter: str, *, check: bool = True) -> Iterator[tuple[int, list[str]]]:
    # Strict, because otherwise one unclosed quote swallows the rows after it without a word.
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=check
    )
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            yield number, cells
    except csv.Error:
        if check:
            raise UnreadableFile(
                f'Row {number + 1} has a stray or unclosed quote ("). '
                'Inside a quoted cell, write a quote twice ("").'
            ) from None
