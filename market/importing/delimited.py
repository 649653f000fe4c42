"""Reads CSV and its kin, in whichever encoding and with whichever separator."""

import codecs
import csv
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import count, islice
from pathlib import Path

from market.importing.limits import MAX_ROW_CHARACTERS, MEGABYTE
from market.importing.sheets import START_ROWS, Record, Sheet, UnreadableFile

SEPARATORS = ",;\t|:^~"
GUESSED_ENCODING = "windows-1252"
GUESSED = "The file was read as Windows-1252. If accents look wrong, save it as CSV UTF-8."
# UTF-32's marks begin with UTF-16's, so they come first.
BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)

# Shops put whole pictures into a description's HTML.
csv.field_size_limit(MAX_ROW_CHARACTERS)


def text_sheets(path: Path) -> list[Sheet]:
    encoding = _encoding(path)
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - 4, 0))
        ends_mid_line = not file.read().rstrip(b"\0\x1a").endswith((b"\n", b"\r"))
    sheets = []
    for separator in SEPARATORS:
        start: list[Record] = []
        # With the wrong separator, quotes are in the wrong places.
        with suppress(UnreadableFile):
            start.extend(islice(_records(path, encoding, separator, strict=False), START_ROWS))
        records = partial(_records, path, encoding, separator)
        note = GUESSED if encoding == GUESSED_ENCODING else ""
        sheets.append(Sheet(start, records, "", separator, note, ends_mid_line))
    return sheets


def _encoding(path: Path) -> str:
    with path.open("rb") as file:
        start = file.read(200)
        for mark, encoding in BYTE_ORDER_MARKS:
            if start.startswith(mark):
                return encoding
        if start.count(0) > len(start) // 4:
            return "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"
        file.seek(0)
        encoding = "utf-8"
        for chunk in iter(partial(file.read, MEGABYTE), b""):
            # One valid accent means UTF-8: Windows-1252 would garble all of a damaged file.
            if not chunk.decode(errors="ignore").isascii():
                return "utf-8"
            if not chunk.isascii():
                encoding = GUESSED_ENCODING
    return encoding


def _records(path: Path, encoding: str, separator: str, *, strict: bool = True) -> Iterator[Record]:
    """Strict, because otherwise one unclosed quote swallows the rows after it without a word."""
    split = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    number, size = 0, 0
    taken: list[str] = []

    def lines() -> Iterator[str]:
        nonlocal size
        # A byte that fits no character is kept, so that only its row is refused.
        with path.open(encoding=encoding, errors="surrogateescape", newline="") as file:
            while line := file.readline(MAX_ROW_CHARACTERS + 1):
                size += len(line)
                if size > MAX_ROW_CHARACTERS:
                    raise UnreadableFile(
                        f"Row {number} is over {MAX_ROW_CHARACTERS:,} characters long. "
                        'It may have an unclosed quote (").'
                    )
                taken.append(line.lstrip("\ufeff").rstrip("\x1a"))
                yield taken[-1]

    reader = split(lines(), strict=strict)
    for number in count(1):
        size = 0
        taken.clear()
        try:
            cells = next(reader, None)
        except UnicodeError:
            raise UnreadableFile(
                "The file has characters in an unknown encoding. Save it as CSV UTF-8."
            ) from None
        except csv.Error:
            cells = _despite_quotes(taken, separator)
            if cells is None:
                raise UnreadableFile(
                    f'Row {number} has a stray or unclosed quote ("). '
                    'Inside a quoted cell, write a quote twice ("").'
                ) from None
        if cells is None:
            return
        yield number, cells


def _despite_quotes(lines: list[str], separator: str) -> list[str] | None:
    """Reads `"Ercol" chair`, which feeds write unescaped, and a space after a closing quote."""
    if len(lines) > 1:
        return None
    cells = next(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    as_written = lines[0].rstrip("\r\n").split(separator)
    unclosed = any(cell.startswith('"') and cell.count('"') == 1 for cell in as_written)
    if unclosed or len(as_written) != len(cells):
        return None if lines[0].count('"') % 2 else cells
    pairs = zip(cells, as_written, strict=True)
    return [cell if written.rstrip().endswith('"') else written for cell, written in pairs]
