import csv
import io

import pytest
from django.core.management import call_command
from hypothesis import given
from hypothesis import strategies as st

from market.importing.formulas import guard, unguard
from market.models import Category, Listing, Visitor
from market.services.photos import set_photos, store_photo
from tests.market.samples import make_listing, upload

FIELDS = (
    *("title", "description", "price", "category", "condition", "pickup_place"),
    *("shipping_price", "status"),
)


@pytest.fixture
def exported(db, tmp_path):
    category = Category.objects.create(name="Nuts > bolts; &amp; more", slug="nuts")
    desk = make_listing("=1+1", "1200", sku="-7", description="<b>Oak</b> &amp;\n- a;=B1\n'@home")
    make_listing("Total", "0", category=category, condition="for_parts", shipping_price=0)
    make_listing("Total", "0.50", pickup_place="+44 Mill", status="withdrawn")
    make_listing("# Café", status="sold")
    Listing.objects.create(seller=desk.seller, title="'Tis a draft", status="draft")
    photo = store_photo(uploader=Visitor.objects.create(), upload=upload())
    set_photos(listing=desk, photos=[photo])
    file, album = tmp_path / "export.csv", tmp_path / "export.zip"
    call_command("export_listings", file, seller="seller", photos=album, stdout=io.StringIO())
    return file, "--photos", album


def test_an_export_imports_back_unchanged(run, exported):
    before = list(Listing.objects.values())
    assert run(*exported, seller="seller") == {"created": 0, "updated": 5, "skipped": []}
    assert list(Listing.objects.values()) == before


def test_an_export_gives_another_seller_the_same_listings(run, exported):
    run(*exported, seller="heir")
    rows = list(Listing.objects.order_by("id").values_list(*FIELDS))
    assert rows[:5] == rows[5:]
    assert Listing.objects.get(seller__username="heir", sku="-7").photos.count() == 1


@pytest.mark.parametrize("separator", ",;\t")
def test_no_cell_is_a_formula_wherever_a_spreadsheet_splits_it(exported, separator):
    with exported[0].open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file, delimiter=separator) for cell in row]
    assert cells and not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]


@given(st.text("'\" =-@a;\t\n"))
def test_the_guard_comes_off_again(cell):
    assert unguard(guard(cell)) == cell
