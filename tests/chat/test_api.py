import json

import pytest
from django.utils import timezone

from chat.models import Turn
from market.accounts.models import Visitor
from market.demo import load_demo
from market.rates.models import RateWindow
from tests.market.samples import make_user

pytestmark = pytest.mark.django_db


def post(client, body, **extra):
    data = body if isinstance(body, bytes) else json.dumps(body)
    return client.post("/api/v1/chat", data, content_type="application/json", **extra)


def test_without_a_model_a_message_is_a_plain_search_and_says_so(client):
    load_demo()
    reply = post(client, {"message": "any bikes under $50?"}).json()
    assert (reply["tier"], [card["sku"] for card in reply["cards"]]) == ("keyword", ["kids-bike"])
    assert reply["reply"].startswith("No chat model is available, so this is a plain search.")
    assert reply["actions"][0]["max_price"] == "50.00"
    assert set(reply["usage"].values()) == {None}


def test_while_the_model_loads_the_chat_says_so(client, settings):
    settings.PARLEY_LOCAL_MODEL = ""
    assert client.get("/api/v1/status").json()["local"]["state"] == "loading"
    assert "still loading" in post(client, {"message": "desk"}).json()["reply"]
    assert b"still loading" in client.get("/").content


def test_status_with_everything_off(client):
    assert client.get("/api/v1/status").json() == {
        "hosted": {"state": "off", "until": None},
        "local": {"state": "off", "model": None, "prefix_tokens": 0, "fingerprint": ""},
        "search": {"pending": 0},
    }


def test_a_token_continues_its_conversation(client):
    token = post(client, {"message": "desk"}).json()["conversation"]
    assert post(client, {"message": "lamp", "conversation": token}).json()["conversation"] == token
    assert post(client, {"message": "lamp"}).json()["conversation"] != token


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"\xff{", 400, "JSON object"),
        (b"[" * 100_000, 400, "JSON object"),
        (["desk"], 400, "JSON object"),
        ({}, 400, "empty"),
        ({"message": " \n\x00"}, 400, "empty"),
        ({"message": 5}, 400, "message: It must be a string"),
        ({"message": "a" * 501}, 400, "the limit is 500"),
        ({"message": "desk", "conversation": "nope\x00\ud800"}, 404, "no such conversation"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_bad_input_is_refused_with_its_cause_and_leaves_nothing(client, body, status, cause):
    response = post(client, body)
    assert response.status_code == status
    assert cause in response.json()["error"]
    assert not Visitor.objects.exists()


def test_a_forgotten_conversation_leaves_nothing(client):
    gone, kept = (post(client, {"message": "desk"}).json()["conversation"] for _ in range(2))
    for status in (204, 404):
        forgotten = client.post("/api/v1/chat/forget", {"conversation": gone}, "application/json")
        assert forgotten.status_code == status
    assert Turn.objects.get().visitor.token == Visitor.objects.get().token == kept


def test_a_signed_in_persons_visitor_is_no_conversation(client):
    body = {"conversation": Visitor.objects.create(user=make_user("ada")).token}
    assert client.post("/api/v1/chat/forget", body, "application/json").status_code == 404
    assert post(client, body | {"message": "desk"}).status_code == 404


def test_odd_characters_are_stored_as_spaces(client):
    assert post(client, {"message": "a\x00b\ud800c"}).status_code == 200
    assert Turn.objects.get().message == "a b c"


def test_a_button_works_only_in_its_own_conversation(client):
    reply = post(client, {"message": "canoe"}).json()
    button, other = reply["buttons"][0]["button"], post(client, {"message": "x"}).json()
    pressed = post(client, {"button": button, "conversation": reply["conversation"]}).json()
    assert pressed["actions"][0]["type"] == "watch"
    for wrong in (button, "x", "9" * 30 + "-0"):
        body = {"button": wrong, "conversation": other["conversation"]}
        assert post(client, body).status_code == 400


def test_a_visitor_is_limited_for_a_minute(client, settings):
    settings.PARLEY_CHAT_RATE = 2
    again = {"message": "x", "conversation": post(client, {"message": "x"}).json()["conversation"]}
    assert post(client, again).status_code == 200
    refused = post(client, again)
    assert refused.status_code == 429
    assert 0 < int(refused["Retry-After"]) <= 60
    RateWindow.objects.update(closes_at=timezone.now())
    assert post(client, again).status_code == 200


@pytest.mark.parametrize(("rate", "proxies", "answered"), [(1, 0, 4), (1, 1, 6), (0, 0, 6)])
def test_new_visitors_from_one_address_are_limited(client, settings, rate, proxies, answered):
    settings.PARLEY_CHAT_RATE, settings.PARLEY_TRUSTED_PROXIES = rate, proxies
    for n in range(6):
        post(client, {"message": "x"}, HTTP_X_FORWARDED_FOR=f"127.0.1.{n}")
    assert Turn.objects.count() == answered
