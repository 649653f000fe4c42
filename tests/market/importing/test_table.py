import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from market.importing.rows import check_rows
from market.importing.table import UnreadableFile, parse_table

PLAIN = 'sku,title,price\nt1,"Café table, round",90\n'


def read(data):
    rows, skipped = check_rows(parse_table(data))
    assert not skipped
    return [(row.texts["sku"], row.texts["title"], row.amounts["price"]) for row in rows]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encodings(encoding):
    assert read(PLAIN.encode(encoding)) == [("t1", "Café table, round", 90)]


@pytest.mark.parametrize(
    "text",
    [
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        "sku;title;price\nt1;Café table, round;90,00",
        "sep=;\nsku;title;price\nt1;Café table, round;90",
        "sku\ttitle\tprice\nt1\tCafé table, round\t$90",
        ' Price , SKU, TITLE\n90, t1 , "Café table, round"',
        f"My stock, May\n\n{PLAIN}\n,,\n",
        PLAIN + "sku,title,price\n",
        'sku,title,price,,\nt1,"Café table, round",90,,',
    ],
)
def test_layouts(text):
    assert read(text.encode()) == [("t1", "Café table, round", 90)]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"sku,title\na,b", "no price column"),
        (b"title,price,Price\na,1,2", "two price columns"),
        (b"PK\x03\x04", "Save it as CSV"),
        (b'title,price\nLamp,1\n"Desk,2\nSofa,3\n', "Row 3 has a stray or unclosed quote"),
        (PLAIN.encode() + b"t2,Caf\xe9,1", "Line 3"),
    ],
)
def test_an_unreadable_file_names_the_cause(data, cause):
    with pytest.raises(UnreadableFile, match=cause):
        parse_table(data)


@given(st.text('ab,;"\t\n é', min_size=1).map(lambda text: f"x{text}"), st.sampled_from(",;\t"))
def test_what_a_spreadsheet_writes_reads_back(cell, delimiter):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([["title", "price"], [cell, "1"]])
    assert parse_table(file.getvalue().encode()).rows == [(2, [cell, "1"])]


@given(st.binary())
def test_any_bytes_are_read_or_refused(data):
    try:
        table = parse_table(b"title,price\n" + data)
    except UnreadableFile as error:
        assert str(error)
    else:
        assert sum(map(len, check_rows(table))) == len(table.rows)
