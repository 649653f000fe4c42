"""The agent API."""

import re
import uuid

from e2e.support.accounts import make_token
from e2e.support.goods import brand, photo


def test_the_openapi_document_names_the_routes(visitor):
    paths = visitor.get("/openapi.json")["paths"]
    for route in ("/listings", "/checkouts", "/chat", "/status"):
        assert any(path.endswith(route) for path in paths), route


def test_a_search_is_paged_without_gaps_or_repeats(visitor, stock, maker):
    cards, cursor = [], {}
    for _ in range(3):
        page = visitor.get("/listings", q=maker, limit=2, **cursor)
        cards += page["results"]
        cursor = {"cursor": page["next"]}
    assert sorted(card["id"] for card in cards) == sorted(each["id"] for each in stock.values())
    assert all(re.fullmatch(r"\d+\.\d\d", card["price"]) for card in cards)
    assert {"id", "sku", "title", "price", "url"} <= cards[0].keys()


def test_a_search_near_a_town_gives_distances(visitor, deployment, publish):
    word = brand()
    for town in ("Reno, NV", "Oakland, CA", "Berkeley, CA"):
        publish(f"{word} globe", place=town)
    deployment.catch_up()
    cards = visitor.get("/listings", q=word, near="Berkeley, CA", sort="distance")["results"]
    found = [(card["town"], round(card["distance_km"])) for card in cards if card["match"]]
    assert found == [("Berkeley, CA", 0), ("Oakland, CA", 8)]


def test_a_refusal_names_its_cause(visitor):
    assert visitor.get("/listings", limit=201, expect=400)["parameter"] == "limit"
    assert visitor.get("/orders", expect=401)["code"] == "unauthenticated"
    assert visitor.get("/no-such-route", expect=404)["code"] == "not_found"
    assert "500" in visitor.post("/chat", {"message": "a" * 501}, expect=400)["error"]


def test_a_token_does_only_what_its_scopes_allow_until_it_is_revoked(buyer, visitor):
    visitor.token = make_token(buyer, ["draft"])
    vase = {"title": f"{brand()} vase", "price": 9}
    assert visitor.post("/listings", vase)["status"] == "draft"
    assert visitor.post("/listings", vase | {"publish": True}, expect=403)["code"] == "forbidden"
    buyer.press("/accounts/tokens/", "Revoke draft")
    assert visitor.get("/me", expect=401)["code"] == "unauthenticated"


def test_a_write_that_is_sent_twice_is_done_once(seller):
    picture = seller.call("POST", "/photos", files={"photo": ("a.jpg", photo("navy"))})
    fields = {"title": f"{brand()} globe", "price": "12", "photos": [picture["id"]]}
    key = {"Idempotency-Key": str(uuid.uuid4())}
    first, second = (seller.post("/listings", fields, headers=key) for _ in range(2))
    assert first == second
    assert [each["id"] for each in first["photos"]] == [picture["id"]]


def test_agents_bargain_and_a_person_confirms(deployment, seller, buyer, listing):
    offer = buyer.post("/offers", {"listing": listing["id"], "amount": "30"})
    counter = seller.post(f"/offers/{offer['id']}/answers", {"answer": "counter", "amount": "35"})
    buyer.post(f"/offers/{counter['id']}/answers", {"answer": "accept"})

    prepared = buyer.post("/checkouts", {"listing": listing["id"]})
    assert prepared["total"] == "35.00"
    assert prepared["continue_url"].startswith(f"{deployment.url}/"), "Check PARLEY_PUBLIC_URL."
    assert buyer.get(f"/listings/{listing['id']}")["status"] == listing["status"]

    buyer.press(prepared["continue_url"], "Confirm order")
    order = seller.get("/orders", limit=1)["results"][0]
    assert (order["listing"]["id"], order["total"]) == (listing["id"], "35.00")
    assert seller.post(f"/orders/{order['id']}/steps", {"step": "accept"})["status"] == "accepted"
    # A new account can reserve only a few things at once.
    buyer.post(f"/orders/{order['id']}/steps", {"step": "cancel"})


def test_a_message_reaches_the_seller(seller, buyer, listing):
    sent = buyer.post(f"/listings/{listing['id']}/messages", {"body": "Is it <solid> oak?"})
    thread = seller.get("/threads", unread=True)["results"][0]
    assert (thread["id"], thread["preview"]) == (sent["thread"], "Is it <solid> oak?")
    assert "Is it <solid> oak?" in seller.open(thread["url"]).text
