import pytest

from market.importing.parsing.items import check_items
from tests.market.importing.files import table_of


@pytest.mark.parametrize(
    ("headings", "cells", "status", "is_noted"),
    [
        ("Sold", ["", "-", "n/a", "No", "FALSCH", "$0.00", "not yet", "available"], None, False),
        ("Sold?", ["Y", "x", "1", "TRUE", "SOLD!", "✓", "✔\ufe0f"], "sold", False),
        ("Sold", ["12/03/2024", "$40"], "sold", True),
        ("Sold", ["pending", "to a neighbour"], "draft", True),
        ("Qty,Sold", ["10,3", "2,1", "10.0,3.0"], None, False),
        ("Qty,Sold", ["2,2", "1,40"], "sold", True),
        ("In stock", ["0", "0.0", "N", "nein", "none", "-2", "Out of stock"], "draft", True),
        ("In stock", ["", "Y", "3", "0.5"], None, False),
        ("Available", ["✓", "yes", "WAHR", "1.0", "for-sale"], "active", False),
        ("Published", ["no", "0", "-1", "FALSCH"], "draft", False),
        ("Status", ["shiny"], "draft", True),
    ],
)
def test_what_people_write_for_sold_and_for_sale(headings, cells, status, is_noted):
    text = f"Item,Price,{headings}\n" + "".join(f"Lamp,5,{cell}\n" for cell in cells)
    items, report = check_items(table_of(text))
    assert [item.status for item in items] == [status] * len(cells)
    assert sum(map(len, report.notes.values())) == is_noted * len(cells)
