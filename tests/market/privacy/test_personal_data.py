import io
import json
import zipfile

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse

from market.accounts.models import Session, Visitor
from market.listings.models import Listing, Photo
from market.listings.photos import store_photo
from market.moderation.services import ban_person
from market.notices.models import Mail
from market.notices.outbox import post
from market.privacy.holdings import all_holdings
from market.privacy.services import delete_account
from market.trade.models import Review
from market.trade.services.orders import advance_order
from market.trade.services.reviews import write_review
from tests.market.samples import PASSWORD, make_order, upload
from tests.scene import all_rows, make_person

pytestmark = pytest.mark.django_db


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def unzip(response):
    archive = zipfile.ZipFile(io.BytesIO(response.getvalue()))
    return {name: archive.read(name) for name in archive.namelist()}


def export(user):
    return unzip(signed_in(user).post(reverse("privacy:data")))


def leave(scene, user):
    advance_order(order=scene.order, user=user, step="cancel")
    return signed_in(user).post(reverse("privacy:delete"), {"password": PASSWORD}, follow=True)


def test_whatever_points_at_a_person_is_declared_in_a_personal_data_module():
    pointing = {
        f"{model._meta.label}.{field.name}"
        for model in apps.get_models(include_auto_created=True)
        for field in model._meta.fields
        if field.related_model in (User, Visitor)
    }
    declared = {f"{each.model._meta.label}.{each.whose.split('__')[0]}" for each in all_holdings()}
    assert pointing - declared == set()


def test_the_export_has_a_sellers_records_photos_and_chat(scene):
    waiting = store_photo(uploader=scene.owner.visitor, upload=upload())
    files = export(scene.owner)
    table = {name[:-5]: json.loads(data) for name, data in files.items() if name.endswith(".json")}

    assert table["account"][0]["email"] == "olive@example.com"
    assert {row["id"] for row in table["listings"]} == {each.pk for each in Listing.objects.all()}
    assert table["sales"][0].items() >= {"buyer": "casper", "price": "90.00"}.items()
    assert [row["message"] for row in table["chat"]] == ["oak"]
    assert table["messages_received"][0]["body"] == "A private question"
    assert table["moderation"][0]["note"] == "A private reason"
    assert len(table["photos"]) == Photo.objects.count()
    assert all(row["image"] in files for row in table["photos"])
    with waiting.image.open() as stored:
        assert files[f"photos/{waiting.image.name}"] == stored.read()


def test_the_export_gives_away_nothing_that_the_site_withholds(scene):
    order = make_order(scene.listing, buyer="stan")
    advance_order(order=order, user=scene.owner, step="accept")
    advance_order(order=order, user=scene.stranger, step="complete")
    write_review(order=order, author=scene.stranger, rating=1, text="Still blind")
    sellers, buyers = (b"".join(export(u).values()) for u in (scene.owner, scene.counterpart))
    secrets = (
        "complaint",
        "morgan",
        "Still blind",
        scene.owner.password,
        scene.owner.visitor.token,
    )
    assert [secret for secret in secrets if secret.encode() in sellers] == []
    assert b"bank details" not in buyers and b"private draft" not in buyers
    assert b"olive" not in b"".join(export(scene.nuisance).values())


def test_exports_are_limited():
    client = signed_in(make_person("olive"))
    statuses = [client.post(reverse("privacy:data")).status_code for _ in range(6)]
    assert statuses == [200] * 5 + [429]


def test_deleting_needs_the_password_and_guesses_are_limited():
    user = make_person("olive")
    client = signed_in(user)
    for _ in range(5):
        assert "not your password" in client.post(reverse("privacy:delete"), {"password": "x"}).text
    assert "Too many" in client.post(reverse("privacy:delete"), {"password": PASSWORD}).text
    assert User.objects.get(pk=user.pk).is_active


def test_an_open_order_or_being_the_only_superuser_stands_in_the_way(scene):
    root = make_person("root", is_superuser=True)
    for user, reason in ((scene.counterpart, "open order"), (root, "only superuser")):
        client = signed_in(user)
        before = all_rows()
        assert reason in client.post(reverse("privacy:delete"), {"password": PASSWORD}).text
        assert all_rows() == before


@pytest.mark.parametrize(
    ("who", "traces"),
    [
        ("owner", ["olive", "bank details", "Described", "Mill", "private draft", "private wish"]),
        ("counterpart", ["casper", "private address", "private note", "private plea"]),
    ],
)
def test_no_table_keeps_a_deleted_persons_name_or_details(scene, who, traces):
    user = getattr(scene, who)
    phone = signed_in(user)
    post(address=user.email, subject="Reset your password", body="A link")
    assert "Your account is deleted" in leave(scene, user).text

    # Notices to other people are theirs, and are cleared out after a month.
    Mail.objects.exclude(user=user).exclude(user=None).delete()
    left = [(table, t) for table, rows in all_rows().items() for t in traces if t in str(rows)]
    assert left == []
    assert not Session.objects.filter(account_id=user.pk).exists()
    assert phone.get(reverse("privacy:data")).status_code == 302
    assert not Visitor.objects.filter(pk=user.visitor.pk).exists()


@pytest.mark.parametrize(("leaver", "stayer"), [("owner", "counterpart"), ("counterpart", "owner")])
def test_the_other_party_keeps_orders_and_threads_without_the_name(scene, leaver, stayer):
    leaver = getattr(scene, leaver)
    leave(scene, leaver)
    client = signed_in(getattr(scene, stayer))
    for kept in (scene.completed, scene.offer, scene.thread):
        page = client.get(kept.get_absolute_url()).text
        assert "Deleted user" in page and "Oak" in page and leaver.username not in page
    assert "A private question" in page and "A private answer" in page
    assert Review.objects.get().author == leaver


def test_a_deleted_sellers_listings_and_photo_files_go(
    client, scene, settings, django_capture_on_commit_callbacks
):
    store_photo(uploader=scene.owner.visitor, upload=upload())
    with django_capture_on_commit_callbacks(execute=True):
        leave(scene, scene.owner)
    left = {path.parents[1].name for path in settings.MEDIA_ROOT.rglob("*.jpg")}
    assert left == {"messages"}, "Only the photo that the buyer sent stays."
    assert not Listing.objects.filter(status__in=Listing.PUBLIC).exists()
    client.post(reverse("account_signup"), {"username": "olive", "password1": PASSWORD})
    assert User.objects.get(username="olive") != scene.owner


def test_a_deleted_seller_is_nowhere_in_public(client, scene):
    """The scene has listings that were sold, ordered, bid on, asked about and removed."""
    pages = (
        *("/", "/browse/", "/browse/?q=oak", "/api/v1/listings", "/api/v1/listings?q=oak"),
        f"/sitemap-listings-{scene.sitemap_part}.xml",
    )
    assert all(scene.listing.get_absolute_url() in client.get(page).text for page in pages)
    addresses = [f"/listings/{pk}" for pk in Listing.objects.values_list("pk", flat=True)]
    leave(scene, scene.owner)
    for page in pages:
        assert [each for each in addresses if f"{each}/" in client.get(page).text] == []
    gone = [*(f"{each}/" for each in addresses), f"/people/{scene.owner.pk}/"]
    gone += [f"/api/v1{each}" for each in addresses]
    assert {client.get(url).status_code for url in gone} == {404}


def test_an_operator_exports_and_deletes_for_someone_who_is_banned(admin_client, scene):
    ban_person(moderator=scene.moderator, person=scene.owner, note="Spam")
    chosen = {"action": "download_data", "_selected_action": scene.owner.pk}
    files = unzip(admin_client.post(reverse("admin:auth_user_changelist"), chosen))
    assert b"olive" in files["account.json"]

    admin_client.post(reverse("admin:auth_user_delete", args=[scene.owner.pk]), {"post": "yes"})
    Mail.objects.exclude(user=scene.owner).delete()
    assert "olive" not in str(all_rows())
    case = reverse("moderation:person", args=[scene.owner.pk])
    admin_client.post(case, {"action": "unban"})  # Frees their address, and opens no account.
    assert not User.objects.get(pk=scene.owner.pk).is_active
    assert "not banned" in admin_client.post(case, {"action": "unban"}).text


def test_a_moderator_who_leaves_loses_their_powers_but_not_their_record(scene):
    delete_account(user=scene.moderator)
    assert not User.objects.filter(is_staff=True).exists()
    record = signed_in(make_person("root", is_staff=True)).get(reverse("moderation:record"))
    assert f"Deleted user {scene.moderator.pk}" in record.text
