import pytest

from market.inbox import services
from market.inbox.services import block
from market.trade.models import Order
from market.trade.services import offers
from market.trade.services.payment import set_instructions
from tests.market.api.calling import Agent
from tests.market.samples import make_listing, make_offer, make_order, status_of

pytestmark = pytest.mark.django_db


@pytest.fixture
def buyer():
    return Agent("buyer")


@pytest.fixture
def seller():
    return Agent("seller")


def test_agents_bargain_and_only_the_person_orders(client, buyer, seller):
    listing = make_listing(shipping_price=5)
    set_instructions(seller=seller.user, text="Account 12")
    buyer.post("offers", listing=listing.pk, amount="50", note="Please")
    (offer,) = seller.get("offers", waiting=True).json()["results"]
    assert (offer["role"], offer["answers"]) == ("seller", ["accept", "counter", "decline"])
    counter = seller.post(f"offers/{offer['id']}/answers", answer="counter", amount="70").json()
    agreed = buyer.post(f"offers/{counter['id']}/answers", answer="accept").json()
    assert (agreed["status"], agreed["amount"]) == ("accepted", "70.00")

    checkout = buyer.post("checkouts", listing=listing.pk, delivery="shipping").json()
    assert (checkout["price"], checkout["total"]) == ("70.00", "75.00")
    client.force_login(buyer.user)
    assert 'value="shipping" checked' in client.get(checkout["continue_url"]).text
    assert not Order.objects.exists() and status_of(listing) == "active"
    terms = {"price": 70, "shipping_price": 5, "delivery": "shipping", "payment": "instructions"}
    client.post(checkout["continue_url"], terms | {"address": "1 Mill Lane"})

    (order,) = buyer.get("orders", role="buyer").json()["results"]
    path = f"orders/{order['id']}"
    assert (order["total"], order["payment_instructions"]) == ("75.00", None)
    assert "already have an open order" in buyer.post("checkouts", listing=listing.pk).text
    accepted = seller.post(f"{path}/steps", step="accept").json()
    assert (accepted["address"], accepted["events"][-1]["status"]) == ("1 Mill Lane", "accepted")
    assert buyer.get(path).json()["payment_instructions"] == "Account 12"
    assert buyer.post(f"{path}/notes", note="Thanks").json()["note"] == "Thanks"
    assert buyer.post(f"{path}/steps", step="complete").json()["steps"] == []
    assert status_of(listing) == "sold"


def test_a_checkout_needs_no_token_and_warns_of_a_price_that_rose_since(client, settings):
    settings.PARLEY_PUBLIC_URL = "http://testserver:81"
    listing = make_listing()
    reply = client.post("/api/v1/checkouts", {"listing": listing.pk}, "application/json").json()
    assert reply["continue_url"].startswith("http://testserver:81/listings/")
    listing.price = 120
    listing.save()
    assert "has changed from $90 to $120" in client.get(reply["continue_url"]).text


def test_what_cannot_be_bought_is_refused_with_its_cause(buyer, seller):
    def refusal(listing, **terms):
        return buyer.post("checkouts", listing=listing.pk, **terms).json()["error"]

    assert "does not ship" in refusal(make_listing(), delivery="shipping")
    assert "no longer for sale" in refusal(make_order(buyer="rival").listing)
    block(user=seller.user, person=buyer.user)
    assert "cannot trade" in refusal(make_listing())


def test_an_amount_goes_with_a_counter_and_with_no_other_answer(seller):
    offer = make_offer()
    for body in ({"answer": "accept", "amount": "80"}, {"answer": "counter"}):
        assert seller.post(f"offers/{offer.pk}/answers", **body).json()["parameter"] == "amount"
    assert status_of(offer) == "pending"


def test_a_conversation_stays_unread_until_it_is_marked(buyer, seller):
    desk, lamp = make_listing(), make_listing("Lamp")
    for listing, body in ((desk, "How wide?"), (lamp, "How tall?"), (desk, "How deep?")):
        last = buyer.post(f"listings/{listing.pk}/messages", body=body).json()
    path = f"threads/{last['thread']}"
    said = seller.get(f"{path}/messages").json()["results"]
    assert [message["body"] for message in said] == ["How deep?", "How wide?"]

    first = seller.get("threads", limit=1).json()
    second = seller.get("threads", cursor=first["next"]).json()
    threads = [(it["preview"], it["unread"]) for it in first["results"] + second["results"]]
    assert threads == [("How deep?", 2), ("How tall?", 1)]
    assert seller.post(f"{path}/read", up_to=last["id"]).status_code == 204
    assert seller.get("threads", unread=True).json()["count"] == 1
    seller.post(f"{path}/messages", body="Very.")
    assert buyer.get("threads", unread=True).json()["results"][0]["other"]["name"] == "seller"


def test_the_limits_of_the_pages_hold_and_say_when_to_retry(buyer):
    listing = make_listing()
    for n in range(offers.MAX_PER_LISTING_PER_DAY + 1):
        offered = buyer.post("offers", listing=listing.pk, amount=n + 1)
    for n in range(services.RATES[0][0] + 1):
        written = buyer.post(f"listings/{listing.pk}/messages", body=f"Hello {n}")
    assert (offered.status_code, written.status_code) == (429, 429)
    assert int(written["Retry-After"]) <= 60 < 80_000 < int(offered["Retry-After"])
