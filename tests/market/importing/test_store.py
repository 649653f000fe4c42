import io
import json

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command

from market.models import Category, Listing
from tests.market.samples import make_order

pytestmark = pytest.mark.django_db
HEADER = "sku,title,description,price,category,condition\n"
DESK = "desk,Oak desk,Two drawers,90,Furniture,Like new\n"


@pytest.fixture
def run(tmp_path):
    def run(text, *options, seller="shop"):
        (file := tmp_path / "listings.csv").write_text(text)
        out = io.StringIO()
        call_command("import_listings", file, "--seller", seller, "--json", *options, stdout=out)
        return json.loads(out.getvalue().splitlines()[-1])

    return run


def test_creates_the_seller_and_the_listing(run):
    assert run(HEADER + DESK) == {"created": 1, "updated": 0, "skipped": []}
    desk = Listing.objects.get(sku="desk", price=90, condition="like_new")
    assert (desk.category.name, desk.description) == ("Furniture", "Two drawers")
    assert not desk.seller.has_usable_password()


def test_updates_by_seller_and_sku_and_only_the_columns_given(run):
    run(HEADER + DESK)
    assert run(HEADER + DESK, seller="rival")["created"] == 1
    assert run("sku,title,price\ndesk,Oak desk,75")["updated"] == 1
    rows = Listing.objects.order_by("id").values_list("price", "description")
    assert list(rows) == [(75, "Two drawers"), (90, "Two drawers")]


def test_the_same_file_again_changes_nothing(run):
    text = HEADER + DESK + ",Lamp,,5,,\n"
    run(text)
    before = list(Listing.objects.values())
    assert run(text) == {"created": 0, "updated": 2, "skipped": []}
    assert list(Listing.objects.values()) == before


def test_a_file_of_several_batches_is_counted_whole(run, monkeypatch):
    monkeypatch.setattr("market.importing.store.BATCH_SIZE", 1)
    text = HEADER + DESK + "sofa,Sofa,,5,Furniture,\n"
    assert run(text, "--dry-run")["created"] == run(text)["created"] == 2
    assert Category.objects.get().listings.count() == 2


def test_a_dry_run_saves_nothing(run):
    assert run(HEADER + DESK, "--dry-run")["created"] == 1
    assert not any(model.objects.exists() for model in (Listing, Category, User))


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("a,,,5,,", "title is empty"),
        ("a,Lamp,,,,", "price is empty"),
        ("a,Lamp,,-5,,", "negative"),
        ("a,Lamp,,1.200,,", "two ways"),
        ("a,Lamp,,5,,shiny", "not one of"),
        (f"a,{'x' * 121},,5,,", "over 120"),
        ("a,Lamp,Tall,brass,5,Home,good", "more cells"),
        ("a,Lamp,,5", "4 of the header's 6"),
        ("desk,Lamp,,5,,", "Row 2 has the same SKU"),
    ],
)
def test_a_bad_row_is_skipped_with_its_number_and_reason(run, row, reason):
    report = run(f"{HEADER}{DESK}\n{row}")
    [skipped] = report["skipped"]
    assert (report["created"], skipped["row"]) == (1, 4)
    assert reason in skipped["reason"]


def test_decimal_commas_elsewhere_settle_a_full_stop(run):
    run("title;price\nLamp;12,50\nPiano;1.200")
    assert Listing.objects.get(title="Piano").price == 1200


def test_a_reserved_listing_is_left_alone(run):
    run(HEADER + DESK)
    make_order(Listing.objects.get())
    assert "reserved" in run(HEADER + DESK.replace("90", "900"))["skipped"][0]["reason"]
    assert Listing.objects.get(status="reserved").price == 90


def test_categories_match_in_any_case_and_get_distinct_slugs(run):
    run("title,price,category\na,1,Toys\nb,1,TOYS\nc,1,Toys!\nd,1,家具")
    assert {category.slug for category in Category.objects.all()} == {"toys", "toys-2", "家具"}


def test_a_bad_seller_or_file_is_one_clear_error(run):
    with pytest.raises(CommandError, match="must be a username"):
        run(HEADER + DESK, seller="my shop")
    with pytest.raises(CommandError, match="No such file"):
        call_command("import_listings", "nowhere.csv", "--seller", "shop")
