import io
import tempfile
import zipfile
from pathlib import Path

import openpyxl

from market.importing.parsing.items import check_items
from market.importing.parsing.table import read_table

SAMPLES = Path(__file__).parent / "samples"


def table_of(content, **choices):
    with tempfile.NamedTemporaryFile() as file:
        file.write(content.encode() if isinstance(content, str) else content)
        file.flush()
        return read_table(Path(file.name), choices)


def read(content, **choices):
    """Each item's title and price, and then each skipped row's number and reason."""
    items, report = check_items(table_of(content, **choices))
    return [
        *((item.values["title"], float(item.values["price"])) for item in items),
        *((each.row, each.reason) for each in report.skipped),
    ]


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def workbook(*sheets, formats=()):
    book = openpyxl.Workbook()
    for at, rows in enumerate(sheets):
        sheet = book.create_sheet() if at else book.active
        for row in rows:
            sheet.append(row)
    for cell, style in dict(formats).items():
        sheet[cell].number_format = style
    book.save(data := io.BytesIO())
    return data.getvalue()


def repacked(data, name, change):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        files = {each: archive.read(each) for each in archive.namelist()}
    return zipped({**files, name: change(files[name])})
