import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from market.listings import services
from market.listings.models import Category, Listing
from tests.market.api.calling import Agent
from tests.market.samples import make_listing

pytestmark = pytest.mark.django_db


def test_a_draft_is_written_changed_published_and_found(client):
    Category.objects.create(name="Home office", slug="home-office")
    agent = Agent("seller")
    photos = [agent.send_photo().json()["id"] for _ in range(2)]
    fields = {"category": "home OFFICE", "place": "Mill", "shipping_price": 4.5, "photos": photos}
    draft = agent.post("listings", title=" Oak\n\0desk\ud800", **fields).json()
    path = f"listings/{draft['id']}"
    assert (draft["title"], draft["status"], draft["price"]) == ("Oak desk", "draft", None)
    assert agent.get("me/listings", status="draft").json()["results"][0]["id"] == draft["id"]
    assert "no price yet" in agent.post(f"{path}/moves", move="publish").json()["error"]

    assert agent.patch(path, price="90").json() == draft | {"price": "90.00"}
    changed = agent.patch(path, shipping_price=None, photos=photos[1:]).json()
    assert (changed["shipping_price"], changed["photos"]) == (None, draft["photos"][1:])
    assert agent.post(f"{path}/moves", move="publish").json()["status"] == "active"
    found = client.get("/api/v1/listings", {"q": "desk", "category": "home-office"}).json()
    assert [card["place"] for card in found["results"]] == ["Mill"]


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("title", " \0", "at least 1"),
        ("title", None, "valid string"),
        ("title", "x" * 121, "at most 120"),
        ("price", "€5", "in USD"),
        ("price", "1.200", "two ways"),
        ("price", True, "an amount"),
        ("price", 1e30, "not an amount"),
        ("category", "Boats\0", "no such category"),
        ("condition", "mint", "like_new"),
        ("photos", [2**70], "less than"),
        ("photos", [99], "new uploads"),
        ("prise", "5", "no such field"),
    ],
)
def test_a_bad_field_is_named_with_its_cause(name, value, cause):
    reply = Agent("seller").post("listings", **{"title": "Desk", name: value}).json()
    assert (reply["code"], reply["parameter"]) == ("invalid", name)
    assert cause in reply["error"] and not Listing.objects.exists()


def test_a_photo_must_be_ones_own_and_a_picture():
    agent = Agent("seller")
    anothers = Agent("other").send_photo().json()["id"]
    assert agent.post("listings", title="Desk", photos=[anothers]).json()["parameter"] == "photos"
    refused = agent.send_photo(SimpleUploadedFile("a.jpg", b"text"))
    assert "not a JPEG" in refused.json()["error"] and refused.status_code == 400


def test_the_limits_of_the_pages_hold_and_say_when_to_retry(monkeypatch):
    monkeypatch.setattr(services, "MAX_PUBLISHED_PER_HOUR", 1)
    monkeypatch.setattr("market.listings.photos.MAX_UPLOADS_PER_HOUR", 1)
    agent = Agent("seller")
    for _ in range(2):
        last = (
            agent.post("listings", title="Desk", price=5, publish=True),
            agent.send_photo(),
        )
    for refused in last:
        assert refused.status_code == 429 and 3000 < int(refused["Retry-After"]) <= 3600


def test_paging_ones_own_neither_repeats_nor_skips():
    agent, desks = Agent("seller"), [make_listing().pk for _ in range(4)]
    first = agent.get("me/listings", limit=2).json()
    make_listing()
    second = agent.get("me/listings", limit=2, cursor=first["next"]).json()
    assert [card["id"] for card in first["results"] + second["results"]] == desks[::-1]
    assert (second["count"], second["next"]) == (5, None)
    assert agent.get("me/listings", cursor="9" * 30).json()["parameter"] == "cursor"
