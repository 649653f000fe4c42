"""Opens a file as what its first bytes say it is, whatever its name."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from market.importing import limits
from market.importing.files.delimited import text_sheets
from market.importing.files.sheets import Sheet, UnreadableFile
from market.importing.files.workbooks import workbook_sheets

OTHER_FILES = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel file",
    b"%PDF": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x1f\x8b": "an archive",
    b"<?xml": "XML",
}


@contextmanager
def open_sheets(path: Path) -> Iterator[list[Sheet]]:
    if path.stat().st_size > limits.MAX_MEGABYTES * limits.MEGABYTE:
        raise UnreadableFile(f"The file is over {limits.MAX_MEGABYTES} MB. Split it in parts.")
    if not (path.is_file() or path.is_dir()):
        raise UnreadableFile(f"{path.name} is a pipe or a device. Save it as a file first.")
    with path.open("rb") as file:
        start = file.read(8)
    for mark, kind in OTHER_FILES.items():
        if start.startswith(mark):
            raise UnreadableFile(f"This is {kind}. Use a CSV, TSV or xlsx file.")
    if start.startswith(b"PK\x03\x04"):
        with workbook_sheets(path) as sheets:
            yield sheets
    else:
        yield text_sheets(path)
