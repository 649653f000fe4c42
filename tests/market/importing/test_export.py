import csv
import io

import pytest
from django.core.management import call_command
from hypothesis import given
from hypothesis import strategies as st

from market.accounts.models import Visitor
from market.importing.files.sheets import guard, unguard
from market.listings.models import Category, Listing
from market.listings.photos import set_photos, store_photo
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


def edited(file, change):
    with file.open(encoding="utf-8-sig", newline="") as lines:
        rows = change(list(csv.reader(lines)))
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()


def test_a_title_that_is_changed_in_an_export_renames_its_listing(run, exported):
    text = edited(exported[0], lambda rows: rows).replace("'Tis a draft", "Bell")
    assert run(text, seller="seller") == {"created": 0, "updated": 5, "skipped": []}
    assert Listing.objects.get(status="draft").title == "Bell"


def test_an_export_without_ids_imports_back_unchanged(run, exported):
    before = list(Listing.objects.values())
    text = edited(exported[0], lambda rows: [row[:-1] for row in rows])
    assert run(text, seller="seller") == {"created": 0, "updated": 5, "skipped": []}
    assert list(Listing.objects.values()) == before
    assert run(text, seller="heir")["created"] == 5


def test_an_id_from_another_site_overwrites_nothing(run, exported):
    Listing.objects.update(title="Other", sku="", created_at="2020-01-01T00:00Z")
    assert run(exported[0], seller="seller")["created"] == 5
    assert Listing.objects.filter(title="Other").count() == 5


def test_a_copied_id_and_a_taken_sku_are_reported(run, exported):
    text = edited(exported[0], lambda rows: [rows[0], ["-7", *rows[2][1:]], rows[2]])
    [skipped] = run(text, seller="seller")["skipped"]
    assert "same parley_id" in skipped["reason"] and "Another listing has this SKU" in run.notes
    assert Listing.objects.get(sku="-7").title == "=1+1"


@pytest.mark.parametrize("separator", ",;\t")
def test_no_cell_is_a_formula_wherever_a_spreadsheet_splits_it(exported, separator):
    with exported[0].open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file, delimiter=separator) for cell in row]
    assert cells and not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]


@given(st.text("'\" =-@a;\t\n"))
def test_the_guard_comes_off_again(cell):
    assert unguard(guard(cell)) == cell
