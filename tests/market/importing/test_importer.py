import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command

from market.importing.limits import SELLER
from market.importing.services import activity, importer
from market.listings.models import Category, Listing
from tests.market.importing.files import table_of
from tests.market.samples import make_listing, make_offer, make_order, make_user, status_of

pytestmark = pytest.mark.django_db
HEADER = "sku,title,description,price,category,condition\n"
DESK = "desk,Oak desk,Two drawers,90,Furniture,Like new\n"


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
    monkeypatch.setattr("market.importing.services.importer.BATCH_SIZE", 1)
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
        (f"a,{'x' * 256},,5,,", "over 255"),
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


def test_what_does_not_fit_is_imported_with_a_note(run):
    title = "Very " * 27 + "long"
    assert run(f"{HEADER}a,{title},{'word ' * 1100},5,{'c' * 41},shiny\n")["created"] == 1
    listing = Listing.objects.get(category=None, condition="")
    listing.full_clean()
    assert listing.title.endswith("Very…") and listing.description.startswith(title)
    for note in ("title was cut", "description was cut", "category is not", "condition was left"):
        assert f"Row 2: The {note}" in run.notes


@pytest.mark.parametrize("status", ["sold", "reserved", "removed"])
@pytest.mark.parametrize("sku", ["desk", ""])
def test_a_listing_that_has_left_the_market_is_not_revived_edited_or_doubled(run, status, sku):
    run(f"sku,title,price,status\n{sku},Desk,90,active")
    Listing.objects.update(status=status, title="Desk, renamed")
    before = list(Listing.objects.values())
    assert status in run(f"sku,title,price,status\n{sku},Desk,5,active")["skipped"][0]["reason"]
    assert list(Listing.objects.values()) == before


def test_a_files_status_publishes_and_withdraws_but_never_relists(run):
    text = "sku,title,price,published\ndesk,Desk,90,{}\n"
    run(text.format("false"))
    desk = Listing.objects.get(status="draft")
    run(text.format("true"))
    assert Listing.objects.get(status="active").published_at > desk.published_at
    offer = make_offer(Listing.objects.get())
    run(text.format("false"))
    assert (status_of(desk), status_of(offer)) == ("withdrawn", "ended")
    run(text.format("true"))
    assert status_of(desk) == "withdrawn" and "stays withdrawn" in run.notes


def test_namesakes_without_a_sku_keep_their_own_listings(run):
    assert run("title,price,notes\nChair,5,Red\nChair,9,Blue\nChair,9,Blue\n")["created"] == 3
    red = Listing.objects.get(price=5)
    report = run("title,price,notes\nChair,7,Green\nChair,9,Blue\nchair,4,Red\nChair,9,Blue\n")
    assert (report["created"], report["updated"]) == (1, 3)
    assert Listing.objects.get(price=4, description="Red") == red


def test_a_sheet_that_gains_or_loses_its_skus_makes_no_duplicates(run):
    make_listing("Desk", seller=make_user("shop"))
    for text in ("title,price\nDesk,90", "sku,title,price\nd1,Desk,90", "title,price\nDesk,80"):
        assert run(text)["updated"] == 1
    assert list(Listing.objects.values_list("sku", "price")) == [("d1", 80)]


@pytest.mark.parametrize("row", ["Desk,5,", "Desk,90,draft"])
def test_a_row_does_not_overwrite_a_hand_made_namesake(run, row):
    desk = make_listing("Desk", "90", seller=make_user("shop"))
    before = Listing.objects.values().get()
    assert run(f"title,price,status\n{row}\n")["created"] == 1 and "made by hand" in run.notes
    assert run(f"title,price,status\n{row}\n")["updated"] == 1
    assert Listing.objects.values().get(pk=desk.pk) == before


def test_a_placeholder_is_no_sku(run):
    assert run("sku,title,price\nN/A,Lamp,5\nN/A,Desk,6\n-,Rug,7\n")["created"] == 3
    assert run("sku,title,price\nN/A,Sofa,8\n")["created"] == 1


def test_an_interrupted_import_is_finished_by_running_it_again(run, monkeypatch):
    monkeypatch.setattr(importer, "BATCH_SIZE", 2)
    text = "title,price\n" + "Chair,5\n" * 5
    signalled = []

    def save_once(*arguments, save=importer.save_batch):
        signalled.append(activity.is_importing())
        save(*arguments)
        if len(signalled) == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(importer, "save_batch", save_once)
    with pytest.raises(KeyboardInterrupt):
        run(text)
    assert run(text) == {"created": 3, "updated": 2, "skipped": []}
    assert all(signalled) and not activity.is_importing()


def test_two_imports_that_were_planned_together_make_each_listing_once():
    seller = make_user("shop")
    tables = [table_of("title,price\nLamp,5\n") for _ in range(2)]
    plans = [
        importer.plan_import(table=t, seller=seller, album=None, allowance=SELLER) for t in tables
    ]
    for plan in plans:
        importer.carry_out(plan=plan, progress=lambda done, batch: None)
    assert Listing.objects.count() == 1


def test_a_banned_seller_gets_no_listings(run):
    User.objects.create(username="shop", is_active=False)
    with pytest.raises(CommandError, match="banned or deleted"):
        run(HEADER + DESK)


def test_the_command_takes_corrections_to_the_columns(run):
    text = "Widget,Want,Worth,Notes\nLamp,5,9,Take 3 if pushed\n"
    with pytest.raises(CommandError, match=r"“Widget”.*--column"):
        run(text)
    run(text, "--column=title=Widget", "--column=price=Want", "--column=description=")
    assert Listing.objects.get(title="Lamp", price=5).description == ""


def test_the_command_takes_the_header_row(run):
    assert run("Stuff,2031\nLamp,5\n", "--header-row=1")["created"] == 1
    assert run("Rug,ask\nDesk,6\nSofa,7\n", "--header-row=0")["skipped"][0]["row"] == 1
