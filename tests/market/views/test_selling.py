import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from market.models import Listing, Photo
from tests.market.samples import PASSWORD, make_listing, make_user, status_of, upload

pytestmark = pytest.mark.django_db
LAMP = {"title": "Brass lamp", "price": "12,50"}


@pytest.fixture
def seller(client):
    client.force_login(make_user("seller"))
    return client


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


def test_a_ninth_photo_is_refused(seller):
    response = seller.post("/sell/", LAMP | {"photos": [upload(f"{n}.jpg") for n in range(1, 10)]})
    assert "9.jpg was not added" in response.text
    assert Photo.objects.count() == 8


def test_other_peoples_photos_cannot_be_taken(seller):
    other = Client()
    other.force_login(make_user("other"))
    other.post("/sell/", LAMP | {"photos": upload()})
    other.post("/sell/", {"photos": upload()})
    everything = [*Photo.objects.values_list("pk", flat=True), "9" * 30, "x"]
    seller.post("/sell/", LAMP | {"keep": everything})
    assert not Listing.objects.get(seller__username="seller").photos.exists()


def test_editing_removes_adds_and_reorders_photos(seller):
    seller.post("/sell/", LAMP | {"photos": [upload(), upload(), upload()]})
    listing = Listing.objects.get()
    url = f"/listings/{listing.pk}/edit/"
    first, second, third = kept(seller.get(url))
    seller.post(
        url, LAMP | {"price": 9, "keep": [first, third], "cover": third, "photos": upload()}
    )
    after = kept(seller.get(url))
    assert (after[:2], len(after)) == ([third, first], 3)
    assert not Photo.objects.filter(pk=second).exists()
    assert Listing.objects.get().price == 9


def test_a_published_photo_is_served_and_cached(seller):
    seller.post("/sell/", LAMP | {"photos": upload()})
    url = Photo.objects.get().url
    response = Client().get(url)
    assert response.getvalue().startswith(b"\xff\xd8")
    assert "immutable" in response["Cache-Control"]
    assert Client().get(f"/photos/00/{'0' * 30}.jpg").status_code == 404


def test_line_breaks_count_once_towards_the_limit(seller):
    seller.post("/sell/", LAMP | {"description": "a\r\n" * 2500})
    assert len(Listing.objects.get().description) == 4999


def test_a_withdrawn_listing_is_seen_only_by_its_seller(seller):
    listing = make_listing()
    page = seller.post(f"/listings/{listing.pk}/status/", {"move": "withdraw"}, follow=True)
    assert "Relist" in page.text
    assert Client().get(listing.get_absolute_url()).status_code == 404


def test_a_stranger_can_change_nothing(client):
    listing = make_listing()
    assert client.post(f"/listings/{listing.pk}/status/", {"move": "withdraw"}).status_code == 403
    client.force_login(make_user("stranger"))
    assert client.post(f"/listings/{listing.pk}/edit/", LAMP).status_code == 404
    assert client.post(f"/listings/{listing.pk}/status/", {"move": "withdraw"}).status_code == 404
    assert (status_of(listing), listing.title) == ("active", "Oak desk")
