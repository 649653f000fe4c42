import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from market.listings.models import Category, Listing, Photo
from market.listings.services import MOVES
from tests.market.samples import PASSWORD, make_listing, make_user, status_of, upload

pytestmark = pytest.mark.django_db
LAMP = {"title": "Brass lamp", "price": "12,50"}


def kept(response):
    return [photo.pk for photo in response.context["chosen"].photos]


def test_a_title_and_a_price_are_enough(seller):
    response = seller.post("/sell/", LAMP, follow=True)
    assert response.redirect_chain == [(Listing.objects.get().get_absolute_url(), 302)]
    assert "$12.50" in response.text


def test_the_form_is_prefilled_as_text(client):
    page = client.get("/sell/", {"title": '"><b>\x00lamp', "price": "40"}).text
    assert 'value="&quot;&gt;&lt;b&gt;lamp"' in page
    assert 'value="40"' in page


@pytest.mark.parametrize("way", ["login", "signup"])
def test_signing_in_or_up_loses_nothing(client, way):
    typed = LAMP | {"description": "Dented.", "condition": "fair", "pickup_place": "Old town"}
    sign_in_page = client.post("/sell/", typed | {"photos": upload()}, follow=True)
    assert not Listing.objects.exists()

    if way == "login":
        make_user("sam")
    account = {"login": "sam", "username": "sam", "password": PASSWORD, "password1": PASSWORD}
    back = sign_in_page.context["redirect_field_value"]
    page = client.post(f"/accounts/{way}/", account | {"next": back}, follow=True)
    assert {name: page.context["form"][name].value() for name in typed} == typed
    assert "You have not published" in client.get("/sell/").text

    client.post(back, typed | {"keep": kept(page)})
    assert Listing.objects.get(seller__username="sam").photos.count() == 1
    assert "You have not published" not in client.get("/sell/").text


def test_a_mistake_keeps_the_photos(seller):
    response = seller.post("/sell/", LAMP | {"price": "cheap", "photos": upload()})
    assert "That is not an amount" in response.text
    seller.post("/sell/", LAMP | {"keep": kept(response)})
    assert Listing.objects.get().photos.count() == 1


def test_a_bad_file_is_named_and_the_good_ones_are_kept(seller):
    drawing = SimpleUploadedFile("drawing.jpg", b"<svg/>", "image/jpeg")
    response = seller.post("/sell/", LAMP | {"photos": [drawing, upload()]})
    assert "drawing.jpg was not added" in response.text
    assert len(kept(response)) == 1
    assert not Listing.objects.exists()


def test_an_eleventh_photo_is_refused(seller):
    response = seller.post("/sell/", LAMP | {"photos": [upload(f"{n}.jpg") for n in range(1, 12)]})
    assert "11.jpg was not added" in response.text
    assert Photo.objects.count() == 10


def test_other_peoples_photos_cannot_be_taken(seller):
    other = Client()
    other.force_login(make_user("other"))
    other.post("/sell/", LAMP | {"photos": upload()})
    other.post("/sell/", {"photos": upload()})
    everything = [*Photo.objects.values_list("pk", flat=True), "9" * 30, "x"]
    response = seller.post("/sell/", LAMP | {"keep": everything})
    assert kept(response) == []
    assert not Listing.objects.filter(seller__username="seller").exists()


def test_editing_removes_adds_and_reorders_photos(seller):
    seller.post("/sell/", LAMP | {"photos": [upload(), upload(), upload()]})
    listing = Listing.objects.get()
    url = f"/listings/{listing.pk}/edit/"
    first, second, third = kept(seller.get(url))
    seller.post(url, LAMP | {"price": 9, "keep": [third, first], "photos": upload()})
    after = kept(seller.get(url))
    assert (after[:2], len(after)) == ([third, first], 3)
    assert not Photo.objects.filter(pk=second).exists()
    assert Listing.objects.get().price == 9


def test_line_breaks_count_once_towards_the_limit(seller):
    seller.post("/sell/", LAMP | {"description": "a\r\n" * 2500})
    assert len(Listing.objects.get().description) == 4999


def test_a_withdrawn_listing_is_seen_only_by_its_seller(seller):
    listing = make_listing()
    page = seller.post(f"/listings/{listing.pk}/status/", {"move": "withdraw"}, follow=True)
    assert "Relist" in page.text
    assert "is withdrawn, so buyers cannot see it" in page.text
    assert Client().get(listing.get_absolute_url()).status_code == 404


def test_a_stranger_can_change_nothing(client):
    listing = make_listing()
    assert client.post(f"/listings/{listing.pk}/status/", {"move": "withdraw"}).status_code == 302
    client.force_login(make_user("stranger"))
    assert client.post(f"/listings/{listing.pk}/edit/", LAMP).status_code == 404
    assert client.post(f"/listings/{listing.pk}/status/", {"move": "withdraw"}).status_code == 404
    assert (status_of(listing), listing.title) == ("active", "Oak desk")


def test_photos_are_arranged_without_a_script_and_nothing_is_saved_meanwhile(seller):
    typed = {"title": "Lamp", "price": "not yet"}
    a, b, c = kept(
        seller.post("/sell/", typed | {"upload": "", "photos": [upload() for _ in "abc"]})
    )
    for button, order in [
        ({"earlier": c}, [a, c, b]),
        ({"later": a}, [b, a, c]),
        ({"earlier": a}, [a, b, c]),
        ({"later": c}, [a, b, c]),
        ({"remove": b}, [a, c]),
    ]:
        page = seller.post("/sell/", typed | button | {"keep": [a, b, c]})
        assert kept(page) == order
        assert 'value="not yet"' in page.text
        assert not page.context["form"].errors
    assert not Listing.objects.exists()


def test_a_form_with_photos_sent_twice_makes_one_listing(seller):
    ids = kept(seller.post("/sell/", {"upload": "", "photos": upload()}))
    for _ in range(2):
        page = seller.post("/sell/", LAMP | {"keep": ids})
    assert "already saved" in page.text
    assert Listing.objects.get().photos.count() == 1


@pytest.mark.parametrize(
    ("typed", "shown"), [("", "Pickup only"), ("0", "Ships free"), ("4,50", "Ships for $4.50")]
)
def test_shipping_is_offered_at_a_price(seller, typed, shown):
    assert shown in seller.post("/sell/", LAMP | {"shipping_price": typed}, follow=True).text


def test_the_chats_form_suggests_a_category_and_shows_what_others_ask(client):
    sports = Category.objects.create(name="Sports", slug="sports")
    for title, price in [("Road bike", "480"), ("City bicycle", "120"), ("Bike rack", "5")]:
        make_listing(title, price, category=sports)
    page = client.get("/sell/", {"title": "Bike"})
    assert page.context["form"]["category"].value() == str(sports.pk)
    assert 'id="suggested">Suggested' in page.text
    assert "<strong>$120</strong> to <strong>$480</strong>" in page.text
    assert not page.context["form"]["price"].value()
    assert "$480" in client.get("/sell/suggestions/", {"title": "bike\x00", "besides": "x"}).text
    assert 'id="suggested" hidden' in client.post("/sell/", {"title": "Bike"}).text


def test_a_removed_listing_cannot_be_changed_by_its_seller(seller):
    listing = make_listing(status="removed")
    url = listing.get_absolute_url()
    attempts = [("edit/", LAMP), ("edit/", LAMP | {"draft": ""}), ("delete/", {})]
    attempts += [("status/", {"move": move}) for move in (*MOVES, "publish")]
    for path, fields in attempts:
        seller.post(url + path, fields)
        assert (status_of(listing), listing.title) == ("removed", "Oak desk")
    assert "removed by a moderator, so it" in seller.get(f"{url}edit/", follow=True).text


def test_a_move_returns_only_to_this_site(seller):
    url = make_listing().get_absolute_url()
    for back, followed in [("/dashboard/", "/dashboard/"), ("//example.com", url), ("x", url)]:
        assert seller.post(f"{url}status/", {"move": "withdraw", "next": back}).url == followed


@pytest.mark.parametrize("form", [LAMP, {"title": "Brass lamp", "draft": ""}])
def test_a_form_sent_twice_makes_one_listing(seller, form):
    assert seller.post("/sell/", form).url == seller.post("/sell/", form).url
    seller.post("/sell/", form | {"title": "Brass bell"})
    assert Listing.objects.count() == 2
