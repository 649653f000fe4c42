import csv
import io
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from market.importing.files.sheets import UnreadableFile
from market.importing.parsing.items import check_items
from tests.market.importing.files import SAMPLES, read, repacked, table_of, workbook, zipped

PLAIN = 'sku,title,price\nt1,"Café table, round",90\n'
TABLE = [("Café table, round", 90)]
SHEET = "xl/worksheets/sheet1.xml"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encodings(encoding):
    assert read(PLAIN.encode(encoding)) == TABLE


@pytest.mark.parametrize(
    ("name", "title"),
    [("windows-1251.csv", "Велосипед горный"), ("windows-1252.csv", "NESCAFÉ® coffee machine")],
)
def test_letters_are_as_typed(name, title):
    assert read((SAMPLES / name).read_bytes())[0][0] == title


def test_an_accent_far_down_the_file_decides_its_encoding():
    assert read("title,price\n" + f"{'a' * 100},1\n" * 2100 + "Café,2\n")[-1] == ("Café", 2)


@pytest.mark.parametrize(
    "text",
    [
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        "sep=;\nsku;title;price\nt1;Café table, round;90,00",
        "sku\ttitle\tprice\nt1\tCafé table, round\t$90",
        "name|cost\nCafé table, round|90 obo",
        ' Price* , SKU, TITLE:\n90, t1 , "Café table, round" ',
        f"My stock, May\n\n{PLAIN}\n,,\n# Checked on Monday, twice\n",
        PLAIN + "sku,title,price\n",
        'sku,title,price,,\nt1,"Café table, round",90,,',
        'Item,Price,Notes\n"Café table, round",90\n',
        'Item #,Item,Cost,Asking price ($)\n7,"Café table, round",200,90',
        'Description,Price\n"Café table, round",90',
        'ProductName,Price (EUR),Price (USD)\n"Cafe\u0301 table, round",80,90',
        "Artikel;Preis\nCafé table, round;90,-",
    ],
)
def test_layouts(text):
    assert read(text) == TABLE


def test_a_column_that_only_counts_the_rows_is_not_the_title():
    assert read("Item,Description,Price\n1,Lamp,5\n2,Sofa,6") == [("Lamp", 5), ("Sofa", 6)]


def test_a_title_may_begin_like_a_comment():
    assert read("Item,Price\n#1 Dad mug,4") == [("#1 Dad mug", 4)]


@pytest.mark.parametrize(
    ("name", "prices"),
    [
        ("own-headings.csv", [85, 120, 30, 40]),
        ("stray-remark.csv", [10, 20, 30, 40, 50]),
        ("no-header.csv", [85, 120, 30, 40]),
    ],
)
@pytest.mark.parametrize("separator", ",;\t")
def test_a_column_of_text_and_one_of_money_need_no_known_heading(name, prices, separator):
    found = read((SAMPLES / name).read_text().replace(",", separator))
    assert [price for _, price in found] == prices and found[0][0].startswith("Pine")


def test_decimal_commas_do_not_split_a_file_without_a_header():
    assert read("Lamp;5,50\nDesk;6,25\n") == [("Lamp", 5.5), ("Desk", 6.25)]


def test_a_figure_above_the_header_does_not_hide_it():
    assert read("Printed,2031\nItem,Want\nLamp,5")[0] == ("Lamp", 5)


def test_a_first_item_that_passes_for_a_header_is_reported():
    items, report = check_items(table_of("Bell,n/a\nLamp,5\n"))
    assert len(items) == 1 and "Row 1: It was taken as the header" in report.sentences()[0]


def test_every_row_is_an_item_or_is_reported():
    text = "My things\nBell,3\nItem,Price\nLamp,5\n# Later\nItem,Price\n"
    items, report = check_items(table_of(text))
    assert [item.row for item in items] == [4] and [each.row for each in report.skipped] == [2]
    assert list(report.notes.values()) == [[1], [5, 6]]


def test_columns_can_be_named():
    text = "Clearing out\nWidget,Paid,Want\nLamp,20,5"
    assert read(text, title="widget", price="Want") == read(text, title=0, price=2) == [("Lamp", 5)]


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (b"Lamp,12,50,Tall\n", "more cells"),
        (b"Lamp,12,50,\n", "more cells"),
        (b"Lamp,1", "cut off"),
        (b"Total,90,\n", "looks like a total"),
    ],
)
def test_a_damaged_row_is_reported(row, reason):
    _, (number, said) = read("title,price,notes\nCafé table,90,\n".encode() + row)
    assert number == 3 and reason in said


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"sku,title\na,b", "which column is the price"),
        (b"Stuff,Paid\nLamp,5", "which column is the price"),
        (b"Lamp,20,5\nDesk,30,6", "which column is the price"),
        (b"title,price,Price\na,1,2", "which column is the price"),
        (b"title,price (cents)\na,1200", "which column is the price"),
        (b'title,price\nLamp,1\n"Desk,2\nSofa,3\n', "Row 3 has a stray or unclosed quote"),
        (b"\xd0\xcf\x11\xe0", "old or password-protected"),
        (b"PK\x03\x04", "damaged"),
        (zipped({"a.csv": PLAIN}), "archive"),
        (repacked(workbook([["title", "price"]]), SHEET, lambda xml: xml[:-40]), "damaged"),
        (repacked(workbook([]), SHEET, lambda xml: xml + b" " * 30_000_000), "once unpacked"),
        (
            repacked(workbook([]), SHEET, lambda xml: b'<!DOCTYPE w [<!ENTITY a "a">]>' + xml),
            "damaged",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_names_the_cause(data, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read(data)


@pytest.mark.parametrize(("limit", "cause"), [("MAX_ROWS", "0 rows"), ("MAX_MEGABYTES", "0 MB")])
def test_a_file_past_a_limit_is_refused(monkeypatch, limit, cause):
    monkeypatch.setattr(f"market.importing.limits.{limit}", 0)
    with pytest.raises(UnreadableFile, match=f"over {cause}"):
        read(PLAIN)


def test_a_workbook_of_too_many_rows_is_refused_before_it_is_parsed(monkeypatch):
    monkeypatch.setattr("market.importing.limits.MAX_ROWS", 10)
    with pytest.raises(UnreadableFile, match="A sheet has over 10 rows"):
        read(workbook([["Lamp", 5]] * 100))


def test_a_workbook_is_read_as_it_is_shown():
    rows = [
        *(["Garage"], [], ["Item", "Price", "SKU"]),
        *(["Lamp", 0.1 + 0.2, 42], ["Desk", 100 / 3], ["Rug", "12,50", None, "a remark"]),
        *(["Sofa", 80], ["Vase", 1.234], ["Bell", date(2030, 5, 12)]),
    ]
    formats = {"C4": "00000", "B5": '"$"#,##0.00', "B7": "#,##0.00\\ [$€-407]"}
    data = workbook([["How to fill this in"]], rows, formats=formats)
    *items, sofa, vase, bell = read(data)
    assert items == [("Lamp", 0.3), ("Desk", 33.33), ("Rug", 12.5)]
    assert [sofa[0], vase[0], bell[0]] == [7, 8, 9] and "USD, not €" in sofa[1]
    assert table_of(data).rows[0]["sku"] == "00042"


def test_a_workbook_that_understates_its_size_loses_no_row():
    data = workbook([["title", "price"], ["Lamp", 5], ["Desk", 6]])
    assert len(read(repacked(data, SHEET, lambda xml: xml.replace(b"A1:B3", b"A1:A1")))) == 2


@given(st.text('ab,;"\t\n é').map(lambda text: f"x{text}x"), st.sampled_from(",;\t|"))
def test_what_a_spreadsheet_writes_reads_back(cell, delimiter):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([["title", "price"], [cell, "1"]])
    assert [row.cells for row in table_of(file.getvalue()).rows] == [{"title": cell, "price": "1"}]


@given(st.binary() | st.text(',"\n1.a<>&#;!-[\0').map(str.encode))
def test_any_bytes_are_read_or_refused(data):
    try:
        table = table_of(b"title,price,description\n" + data)
    except UnreadableFile as error:
        assert str(error)
    else:
        items, report = check_items(table)
        assert len(items) + len(report.skipped) == len(table.rows)
