from decimal import Decimal

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from chat.pile.jobs import draft_pasted_items
from chat.pile.services.pasting import paste_pile
from market.content.models import SiteSettings
from market.core.errors import Refused
from market.importing.parsing.table import read_table
from market.importing.report import sentences
from market.importing.services import uploads, worker
from market.importing.services.export import write_listings
from market.importing.services.importer import import_listings
from market.listings import services as listings
from market.listings.models import Listing, Photo
from market.moderation.models import ScreeningLists
from market.moderation.queries import hold_reasons, screening_lists, shipped_lists
from market.moderation.services import approve_listing, ban_person, unban_person
from market.notices.models import Mail
from tests.market.samples import make_listing, make_offer, make_user, status_of, upload

pytestmark = pytest.mark.django_db


def publish(title, seller="seller", **more):
    details = listings.Details(title, Decimal(99), **more)
    return listings.publish_listing(seller=make_user(seller), details=details)


def edit(listing, title, price=99):
    details = listings.Details(title, Decimal(price))
    listings.edit_listing(actor=listing.seller, listing=listing, details=details, photos=[])
    return status_of(listing)


def move(listing, name):
    listings.move_listing(actor=listing.seller, listing=listing, move=listings.MOVES[name])
    return status_of(listing)


def approve(listing, moderator):
    seen = listings.stamp_of(listing)
    approve_listing(moderator=moderator, listing=listing, note="", seen=seen)


def test_a_held_listing_is_public_nowhere_until_it_is_approved(client, moderator):
    seller = User.objects.create_user("seller", "seller@example.com")
    client.force_login(seller)
    form = {"title": "iPhone 15", "price": "99", "description": "Zelle me a deposit."}
    client.post(reverse("market:sell"), form | {"photos": upload()})
    page = client.post(reverse("market:sell"), form, follow=True).text
    assert "Payment in advance: “zelle” with “deposit”" in page and "is published" not in page
    listing = Listing.objects.get()

    client.logout()
    own = (listing.get_absolute_url(), f"/api/v1/listings/{listing.pk}", listing.cover.url)
    assert {client.get(url).status_code for url in own} == {404}
    for url in ("/", "/browse/?q=iphone", "/api/v1/listings"):
        assert "iPhone 15" not in client.get(url).text

    client.force_login(moderator)
    assert "held for review" in Mail.objects.get(user=moderator).subject
    for name in ("queue", "held"):
        assert "iPhone 15" in client.get(reverse(f"moderation:{name}")).text
    case = reverse("moderation:listing", args=[listing.pk])
    client.post(case, {"action": "approve", "seen": client.get(case).context["seen"]})
    assert "iPhone 15" in client.get("/api/v1/listings").text
    assert "approved" in Mail.objects.get(user=seller).body


def test_every_way_into_public_sight_is_screened_and_mending_releases():
    listing = publish("Glue gun")
    assert edit(listing, "Handgun") == edit(listing, "Rifle") == "held"
    assert edit(listing, "Nail gun") == "active"
    assert (move(listing, "withdraw"), edit(listing, "Handgun")) == ("withdrawn", "withdrawn")
    assert move(listing, "relist") == "held"
    for name in ("relist", "mark_sold"):
        with pytest.raises(Refused, match="held for review"):
            move(listing, name)
    assert move(make_listing("Handgun", status="expired"), "mark_sold") == "held"
    assert publish("Tool", pickup_place="Ask for the ammo").is_held
    assert publish("Tool", attributes={"brand": "Glock"}).is_held


def test_a_pasted_list_says_what_was_held(client):
    client.force_login(seller := make_user("seller"))
    pile = paste_pile(seller=seller, text="Oak desk $90\nHandgun $300")
    draft_pasted_items()
    ticked = list(pile.items.values_list("pk", flat=True))
    page = client.post(
        pile.get_absolute_url(), {"action": "publish", "ticked": ticked}, follow=True
    )
    assert "1 draft published" in page.text and "1 listing is held" in page.text


def test_an_approval_is_of_the_words_that_the_moderator_saw(moderator):
    listing = publish("Rifle display case")
    seen = listings.stamp_of(listing)
    edit(listing, "Rifle")
    with pytest.raises(Refused, match="just changed"):
        approve_listing(moderator=moderator, listing=listing, note="", seen=seen)
    edit(listing, "Rifle display case")
    approve(listing, moderator)
    assert edit(listing, "Rifle display case", price=80) == "active"
    assert (move(listing, "withdraw"), move(listing, "relist")) == ("withdrawn", "active")
    assert edit(listing, "Rifle") == "held"


def test_a_ban_takes_a_listing_out_of_the_queue_and_lifting_it_publishes_nothing(moderator):
    listing = publish("Handgun")
    ban_person(moderator=moderator, person=listing.seller, note="Weapons")
    assert status_of(listing) == "removed"
    unban_person(moderator=moderator, person=listing.seller, note="")
    assert status_of(listing) == "held"


def test_first_listings_wait_until_one_is_approved(moderator):
    earlier = publish("Oak desk", seller="regular")
    SiteSettings.objects.create(holds_first_listings=True)
    assert edit(earlier, "Elm desk") == publish("Lamp", seller="regular").status == "active"
    first, second, weapon = publish("Lamp"), publish("Rug"), publish("Handgun")
    assert edit(first, "Brass lamp") == second.status == "held"
    approve(first, moderator)
    assert [status_of(each) for each in (first, second, weapon)] == ["active", "active", "held"]
    assert hold_reasons(weapon) == ["Firearms: “handgun”"]


def test_a_sellers_import_is_screened_and_the_operators_only_on_request(tmp_path):
    sheet = b"sku,title,price,status\na,Lamp,5,active\nb,Handgun,300,active\nc,Rifle,9,sold\n"
    seller = make_user("seller")
    make_listing("Air pump", sku="b")
    sent = uploads.receive_file(seller=seller, file=SimpleUploadedFile("a.csv", sheet), photos=None)
    worker.check_next()
    sent.refresh_from_db()
    uploads.start_import(actor=seller, upload=sent)
    worker.run_next()
    sent.refresh_from_db()
    assert any(each.startswith("Rows 3, 4: It is held") for each in sentences(sent.summary))

    (file := tmp_path / "a.csv").write_bytes(sheet)
    for name, screen in (("shop", False), ("stranger", True), ("seller", False)):
        import_listings(table=read_table(file), seller_name=name, screen=screen)
    held = Listing.objects.filter(status="held").values_list("seller__username", "sku")
    assert set(held) == {("seller", "b"), ("stranger", "b"), ("stranger", "c")}
    assert seller.listings.get(sku="c").status == "withdrawn"


def test_an_export_of_a_held_listing_neither_publishes_it_nor_undoes_its_approval(
    tmp_path, moderator
):
    listing = publish("Rifle display case")
    with (file := tmp_path / "a.csv").open("wb") as stream:
        write_listings(listing.seller, stream)

    def imported(name):
        import_listings(table=read_table(file), seller_name=name)
        return Listing.objects.get(seller__username=name).status

    assert (imported("elsewhere"), imported("elsewhere")) == ("draft", "draft")
    assert imported("seller") == "held"
    approve(listing, moderator)
    assert imported("seller") == "active"


def test_a_file_that_mends_a_held_listing_does_not_say_that_it_stays_held(tmp_path):
    listing = make_listing("Lamp", sku="a")
    assert edit(listing, "Handgun") == "held"
    (file := tmp_path / "a.csv").write_text("sku,title,price\na,Glue gun,5\n")
    report = import_listings(table=read_table(file), seller_name=listing.seller.username)
    assert status_of(listing) == "active" and not report.notes


def test_a_bidder_gets_no_broken_picture_of_a_held_listing(client):
    offer = make_offer(listing := publish("Lamp"))
    assert edit(listing, "Handgun") == "held"
    photo = Photo.objects.create(
        listing=listing, image=f"aa/{'b' * 30}.jpg", thumbnail=f"aa/{'b' * 30}-small.jpg"
    )
    for user, is_shown in ((offer.buyer, False), (listing.seller, True)):
        client.force_login(user)
        assert (photo.thumbnail_url in client.get(offer.get_absolute_url()).text) == is_shown


def test_the_operator_edits_the_lists_and_can_go_back(admin_client):
    url = reverse("admin:moderation_screeninglists_change", args=[1])
    assert "glue gun" in admin_client.get(url).text
    own = shipped_lists() | {"prohibited_goods": "Animals: puppy, kitten", "scam_signs": ""}
    assert "Line 2 needs" in admin_client.post(url, own | {"scam_signs": "A: b\nzelle"}).text
    admin_client.post(url, own)
    assert ScreeningLists.objects.get().harmless_phrases is None
    assert [publish(title).is_held for title in ("Kittens", "Gun by Western Union")] == [
        True,
        False,
    ]
    admin_client.post(url, own | {"restore": "on"})
    assert screening_lists() == shipped_lists()
