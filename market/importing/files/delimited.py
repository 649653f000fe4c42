"""Reads CSV and its kin, in whichever encoding and with whichever separator."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import count, islice
from pathlib import Path

import chardet

from market.importing.files.sheets import START_ROWS, Record, Sheet, UnreadableFile
from market.importing.limits import MAX_MEGABYTES, MAX_ROW_CHARACTERS, MEGABYTE

SEPARATORS = ",;\t|:^~"

# Shops put whole pictures into a description's HTML.
csv.field_size_limit(MAX_ROW_CHARACTERS)


def text_sheets(path: Path) -> list[Sheet]:
    encoding = chardet.detect(
        path.read_bytes(),
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=MAX_MEGABYTES * MEGABYTE,
        prefer_superset=True,
    )["encoding"]
    if encoding is None:
        raise UnreadableFile("This is not a text file. Use a CSV, TSV or xlsx file.")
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
        sheets.append(Sheet(start, records, "", separator, encoding, ends_mid_line))
    return sheets


def _records(path: Path, encoding: str, separator: str, *, strict: bool = True) -> Iterator[Record]:
    """Strict, because otherwise one unclosed quote swallows the rows after it without a word."""
    split = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    number, size = 0, 0
    taken: list[str] = []

    def lines() -> Iterator[str]:
        nonlocal size
        with path.open(encoding=encoding, newline="") as file:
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
    if '\\"' in lines[-1]:
        # PHP, and so WooCommerce, may put a backslash before a quote and not double it.
        doubled = [re.sub(r'\\"(?!")', '""', line) for line in lines]
        with suppress(csv.Error):
            return next(
                csv.reader(doubled, delimiter=separator, skipinitialspace=True, strict=True)
            )
        return None
    if len(lines) > 1:
        return None
    cells = next(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    as_written = lines[0].rstrip("\r\n").split(separator)
    unclosed = any(cell.startswith('"') and cell.count('"') == 1 for cell in as_written)
    if unclosed or len(as_written) != len(cells):
        return None if lines[0].count('"') % 2 else cells
    pairs = zip(cells, as_written, strict=True)
    return [cell if written.rstrip().endswith('"') else written for cell, written in pairs]
