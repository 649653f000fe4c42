from datetime import timedelta

import pytest
from django.contrib.auth.models import Permission, User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from market.importing import limits, views
from market.importing.models import Import
from market.importing.services import importer, worker
from market.importing.services.uploads import forget_old_imports
from market.jobs import check_uploads, run_imports
from market.listings.attributes.services import add_category
from market.listings.models import Category, Listing, Photo
from tests.market.importing.files import SAMPLES, zipped
from tests.market.samples import make_listing, make_user, upload

pytestmark = pytest.mark.django_db
START = reverse("importing:start")
THREE = "Item,Price,Category\nLamp,5,Home > Lights\nDesk,6,Spam\nRug,7,\nVase,€8,\n"


@pytest.fixture
def seller(client):
    client.force_login(user := make_user("seller"))
    return user


@pytest.fixture
def send(client, seller):
    def send(text, photos=None):
        files = {"file": SimpleUploadedFile("stock.csv", text.encode())}
        if photos:
            files["photos"] = SimpleUploadedFile("photos.zip", zipped(photos))
        response = client.post(START, files, follow=True)
        check_uploads()
        return response

    return send


def page(client):
    return client.get(Import.objects.latest("id").get_absolute_url()).text


def confirm(client, **columns):
    latest = Import.objects.latest("id")
    client.post(latest.get_absolute_url(), {**latest.preview["columns"], **columns, "start": ""})


def stored(settings):
    return list(settings.MEDIA_ROOT.glob("imports/*"))


def test_nothing_is_saved_before_the_preview_is_confirmed(client, send):
    assert 'http-equiv="refresh"' in send(THREE).text
    run_imports()
    assert "Import 3 items" in page(client) and "USD, not €" in page(client)
    assert not Listing.objects.exists()
    confirm(client)
    confirm(client)
    assert "0 of 3 done" in page(client)
    run_imports()
    assert "Import finished" in page(client) and "USD, not €" in page(client)
    assert Listing.objects.count() == 3


def test_corrected_columns_are_previewed_before_they_are_used(client, send):
    send("Widget,Worth,Want\nLamp,20,5\n")
    assert "Cannot tell which column" in page(client)
    confirm(client, title=0, price=2)
    check_uploads()
    run_imports()
    assert "$5" in page(client) and not Listing.objects.exists()
    confirm(client)
    run_imports()
    assert Listing.objects.get().price == 5


def test_the_seller_can_say_that_there_is_no_header(client, send):
    send("Bell,ask\nLamp,5\nDesk,6\n")
    assert "Row 1: Bell, ask" in page(client)
    confirm(client, header_row=0)
    check_uploads()
    assert Import.objects.get().summary["reasons"][0][0] == 1


def test_several_columns_can_be_ticked_for_photos(client, send):
    send("Item,Price,Front,Back\nLamp,5,a.jpg,b.jpg\n", photos={"a.jpg": "", "b.jpg": ""})
    confirm(client, photos=[2, 3])
    check_uploads()
    assert "2 photos" in page(client)


def test_a_sold_column_that_means_something_else_can_be_left_out(client, send):
    send("Item,Price,Sold\nLamp,5,12 so far\n")
    confirm(client, sold="")
    check_uploads()
    assert Import.objects.get().preview["sample"][0]["outcome"] == "For sale"


def test_the_preview_promises_no_update_of_a_sold_listing(client, send):
    make_listing("Lamp", status="sold", sku="a"), make_listing("Desk", sku="b")
    send(THREE)
    outcomes = [item["outcome"] for item in Import.objects.get().preview["sample"]]
    assert outcomes == ["Skipped", "Update", "For sale"]


def test_the_preview_shows_all_that_will_be_public(client, send):
    send((SAMPLES / "private-columns.csv").read_text())
    rows = page(client).partition("import-sample")[2].partition("</table>")[0]
    assert all(text in rows for text in ("$180", "take 120 minimum", "unit 14 code 5521"))


def test_the_preview_shows_old_and_new_values_however_far_down(client, send):
    Category.objects.create(name="Home", slug="home")
    make_listing("Desk", "90", sku="d")
    send("sku,title,price,category,status\n" + ",Cup,1,,\n" * 9 + "d,Oak desk,75,Home,sold\n")
    assert sorted(Import.objects.get().preview["sample"][-1]["changes"]) == [
        ["Category", "", "Home"],
        ["Price", "$90", "$75"],
        ["Status", "For sale", "Sold"],
        ["Title", "Desk", "Oak desk"],
    ]
    assert ">$90</del>" in page(client)


def test_a_categorys_fields_are_previewed_and_their_columns_corrected(client, send):
    cars = add_category(name="Cars")
    make_listing("Van", "900", sku="v", category=cars, attributes={"mileage": "5000 miles"})
    send("sku,title,price,Mileage,Year,Built\nv,Van,900,120k,2021,2009\n")
    assert ">5000 miles</del>" in page(client)
    confirm(client, **{"field.year": 5})
    check_uploads()
    confirm(client)
    run_imports()
    assert Listing.objects.get().attributes == {"mileage": "120000 miles", "year": "2009"}


def test_an_unreadable_file_names_its_cause(client, send):
    send("%PDF-1.7")
    assert "This is a PDF" in page(client)


def test_the_work_resumes_where_a_restart_cut_it_off(client, send, monkeypatch):
    monkeypatch.setattr(importer, "BATCH_SIZE", 1)
    send(THREE)
    confirm(client)

    def die_at_the_desk(items, *rest, save=importer.save_batch):
        save(items, *rest)
        if items[0].values["title"] == "Desk":
            raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(importer, "save_batch", die_at_the_desk)
        run_imports()
    assert "1 of 3 done" in page(client) and not worker.run_next()
    assert "still running" in send(THREE).text
    Import.objects.update(leased_until=timezone.now())
    run_imports()
    summary = Import.objects.get(state="done").summary
    assert [summary[name] for name in ("created", "updated", "skipped")] == [3, 0, 1]
    assert Listing.objects.count() == 3


@pytest.mark.parametrize(
    ("interruption", "problem"),
    [
        (lambda client, pk: client.post(reverse("importing:cancel", args=[pk])), "You stopped"),
        (lambda client, pk: User.objects.update(is_active=False), "banned"),
    ],
)
def test_a_stop_or_a_ban_ends_it_after_the_batch(client, send, monkeypatch, interruption, problem):
    monkeypatch.setattr(importer, "BATCH_SIZE", 1)
    send(THREE)
    confirm(client)

    def interrupt():
        if Listing.objects.exists():
            interruption(client, Import.objects.get().pk)

    monkeypatch.setattr(importer.activity, "mark_importing", interrupt)
    run_imports()
    assert problem in Import.objects.get(state="failed").problem
    assert Listing.objects.count() == 1


def test_a_file_that_keeps_killing_the_worker_is_given_up(client, send):
    send(THREE)
    confirm(client)
    Import.objects.update(attempts=worker.MAX_ATTEMPTS)
    run_imports()
    assert "could not finish" in page(client)


def test_a_seller_adds_no_categories_unless_the_operator_allows_it(client, send, seller):
    Category.objects.create(name="Lights", slug="lights")
    for names in (["Lights"], ["Home", "Lights", "Spam"]):
        send(THREE)
        confirm(client)
        run_imports()
        assert [category.name for category in Category.objects.all()] == names
        assert Listing.objects.get(title="Lamp").category.name == names[0]
        seller.user_permissions.add(Permission.objects.get(codename="import_freely"))


def test_a_sellers_listings_and_photos_are_limited(client, send, monkeypatch):
    monkeypatch.setattr(limits, "SELLER", limits.Allowance(listings=3, photos=1, new_categories=0))
    make_listing("Old bell")
    send(THREE)
    confirm(client)
    run_imports()
    assert "bring you to 4 listings" in page(client) and Listing.objects.count() == 1
    send("title,price,photo\nLamp,5,a.jpg\nDesk,6,a.jpg\n", photos={"a.jpg": upload().read()})
    confirm(client)
    run_imports()
    assert "Row 3: Photos were left out" in page(client) and Photo.objects.count() == 1


def test_no_upload_stays_on_the_disk(client, send, settings, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        send(THREE, photos={"a.jpg": ""})
        send(THREE)
    assert len(stored(settings)) == 1
    with django_capture_on_commit_callbacks(execute=True):
        confirm(client)
        run_imports()
        send(THREE)
        Import.objects.update(created_at=timezone.now() - timedelta(days=2))
        forget_old_imports()
    assert stored(settings) == []


def test_the_export_holds_only_the_sellers_own_listings(client, seller):
    make_listing("Oak desk")
    make_listing("Pine desk", seller=make_user("rival"))
    text = client.post(reverse("importing:export")).getvalue().decode()
    assert "Oak desk" in text and "Pine" not in text


def test_previews_and_downloads_are_limited_apart(client, send, monkeypatch):
    monkeypatch.setattr(views, "PER_HOUR", dict.fromkeys(views.PER_HOUR, 1))
    export = reverse("importing:export")
    assert "an hour" not in send(THREE).text and client.post(export).streaming
    assert "1 previews an hour" in send(THREE).text
    assert "1 downloads an hour" in client.post(export, follow=True).text
