import pytest

from market.models import Listing
from market.trade.models import Order
from tests.market.samples import PASSWORD, make_listing, make_order, make_user, status_of

pytestmark = pytest.mark.django_db


@pytest.fixture
def checkout():
    return f"/listings/{make_listing().pk}/checkout/"


def sign_in_after(client, response):
    data = {"login": make_user("buyer").username, "password": PASSWORD}
    return client.post(response.url, data, follow=True)


def test_signing_in_keeps_the_note_and_orders_nothing_by_itself(client, checkout):
    page = sign_in_after(client, client.post(checkout, {"price": "90", "note": "After six"}))
    assert "After six" in page.text
    assert not Order.objects.exists()
    response = client.post(checkout, {"price": "90", "note": "After six"})
    assert response.url == Order.objects.get(buyer_note="After six").get_absolute_url()
    assert client.get(checkout).url == response.url


def test_a_price_changed_while_signing_in_is_pointed_out(client, checkout):
    response = client.post(checkout, {"price": "90"})
    Listing.objects.update(price=120)
    assert "from $90 to $120" in sign_in_after(client, response).text


def test_a_changed_price_must_be_confirmed_and_the_note_is_kept(client, checkout):
    client.force_login(make_user("buyer"))
    response = client.post(checkout, {"price": "80", "note": "After six"})
    assert response.status_code == 409
    assert "After six" in response.text
    assert 'name="price" value="90.00"' in response.text
    assert not Order.objects.exists()


@pytest.mark.parametrize("price", ["", "NaN", "9" * 400, "\x00"])
def test_a_garbled_price_orders_nothing(client, checkout, price):
    client.force_login(make_user("buyer"))
    assert "check the price" in client.post(checkout, {"price": price}).text
    assert not Order.objects.exists()


def test_the_slower_buyer_is_told(client, checkout):
    make_order(Listing.objects.get())
    client.force_login(make_user("slower"))
    page = client.post(checkout, {"price": "90"}).text
    assert "no longer for sale" in page
    assert "Confirm order" not in page


def test_buyer_and_seller_exchange_notes(client):
    order = make_order(note="Call <b>555</b>")
    client.force_login(make_user("seller"))
    assert "to hand over" in client.get("/").text
    page = client.post(order.get_absolute_url(), {"note": "Blue door"}, follow=True)
    assert "Call &lt;b&gt;555" in page.text
    client.force_login(make_user("buyer"))
    assert "Blue door" in client.get(order.get_absolute_url()).text


def test_the_seller_marks_it_collected(client):
    order = make_order()
    client.force_login(make_user("seller"))
    page = client.post(f"/orders/{order.pk}/status/", {"transition": "collect"}, follow=True)
    assert "marked by the seller" in page.text
    assert status_of(order.listing) == "sold"


def test_a_stranger_cannot_see_or_touch_an_order(client):
    order = make_order()
    client.force_login(make_user("stranger"))
    assert order.title not in client.get("/orders/").text
    assert client.get(order.get_absolute_url()).status_code == 404
    assert client.post(f"/orders/{order.pk}/status/", {"transition": "cancel"}).status_code == 404
    assert status_of(order) == "reserved"
