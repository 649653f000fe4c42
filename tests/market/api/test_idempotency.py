from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from market import jobs
from market.api.models import Receipt
from market.api.products import Product
from market.listings.models import Listing, Photo
from tests.market.api.calling import Agent
from tests.market.samples import make_listing, race, upload

pytestmark = pytest.mark.django_db


def test_a_replay_gets_the_first_reply_and_changes_nothing():
    agent = Agent("seller")
    first = agent.post("listings", key="k", title="Desk", price="5")
    Listing.objects.update(title="Changed since")
    again = agent.post("listings", key="k", price="5", title="Desk")
    assert (again.status_code, again.content) == (201, first.content)
    assert "Idempotent-Replayed" in again and "Idempotent-Replayed" not in first
    path = f"listings/{Listing.objects.get().pk}"
    statuses = [agent.post(path, method="delete", key=key).status_code for key in "dde"]
    assert statuses == [204, 204, 404]


def test_a_key_stands_for_one_request_of_one_token():
    agent, (one, other) = Agent("seller"), (make_listing(), make_listing())
    agent.patch(f"listings/{one.pk}", key="k", price="5")
    for listing, price in ((one, "6"), (other, "5")):
        refused = agent.patch(f"listings/{listing.pk}", key="k", price=price)
        assert (refused.status_code, refused.json()["code"]) == (422, "key_reused")
    assert Agent("seller").patch(f"listings/{other.pk}", key="k", price="7").status_code == 200


@pytest.mark.parametrize("key", ["", "two words", "é", "k" * 256])
def test_a_malformed_key_is_refused_rather_than_ignored(key):
    reply = Agent("seller").post("listings", key=key, title="Desk").json()
    assert (reply["parameter"], Listing.objects.count()) == ("Idempotency-Key", 0)


def test_a_refusal_or_a_crash_leaves_nothing_and_frees_the_key(monkeypatch):
    agent = Agent("seller")
    assert agent.post("listings", key="k", title="Desk", publish=True).status_code == 409
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Product, "of", lambda listing: 1 / 0)
        agent.post("listings", key="k", title="Desk")
    assert not Listing.objects.exists()
    assert agent.post("listings", key="k", title="Lamp").status_code == 201


@pytest.mark.django_db(transaction=True)
def test_twins_sent_at_once_make_one_listing_and_get_one_reply():
    agent = Agent("seller")
    replies = race(*[lambda: agent.post("listings", key="k", title="Desk")] * 5)
    assert {(reply.status_code, reply.json()["id"]) for reply in replies} == {
        (201, Listing.objects.get().pk)
    }


def test_a_photo_sent_again_is_stored_once_and_another_under_its_key_is_refused():
    agent = Agent("seller")
    assert agent.send_photo(SimpleUploadedFile("a.jpg", b"text"), key="k").status_code == 400
    first, again = (agent.send_photo(key="k") for _ in range(2))
    assert (again.status_code, again.json()) == (201, first.json())
    assert "Idempotent-Replayed" in again
    other = SimpleUploadedFile("b.jpg", upload().read() + bytes(3 * 2**20))
    assert agent.send_photo(other, key="k").json()["code"] == "key_reused"
    assert Photo.objects.get().pk == first.json()["id"]


@pytest.mark.django_db(transaction=True)
def test_twin_photos_sent_at_once_get_one_reply():
    agent = Agent("seller")
    replies = race(*[lambda: agent.send_photo(key="k")] * 3)
    assert len({reply.json()["id"] for reply in replies}) == 1


def test_receipts_are_kept_for_a_day():
    agent = Agent("seller")
    for key, hours in (("old", 25), ("recent", 23)):
        agent.post("listings", key=key, title="Desk")
        Receipt.objects.filter(key=key).update(created_at=timezone.now() - timedelta(hours=hours))
    jobs.tidy_api()
    assert Receipt.objects.get().key == "recent"
