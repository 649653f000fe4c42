"""The API as a whole: its errors and its documents."""

import re

import pytest
from django.test import Client
from django.utils.html import strip_tags

from market.api import catalog
from tests.market.api.calling import Agent

pytestmark = pytest.mark.django_db

JSON, FORM = "application/json", "multipart/form-data"


@pytest.mark.parametrize(
    ("method", "path", "body", "kind", "status", "code"),
    [
        ("GET", "/api/", "", JSON, 404, "not_found"),
        ("POST", "/api/v1/", "{}", JSON, 404, "not_found"),
        ("GET", "/api/v1/listings/", "", JSON, 404, "not_found"),
        ("GET", "/api/v1/listings/desk", "", JSON, 404, "not_found"),
        ("GET", "/api/v1/chat", "", JSON, 405, "method_not_allowed"),
        ("POST", "/api/v1/status", "", JSON, 405, "method_not_allowed"),
        ("POST", "/api/v1/orders", "{}", JSON, 405, "method_not_allowed"),
        ("PUT", "/api/v1/openapi.json", "", JSON, 405, "method_not_allowed"),
        ("POST", "/api/v1/chat", "[]", JSON, 400, "invalid"),
        ("POST", "/api/v1/offers", "", JSON, 400, "invalid"),
        ("POST", "/api/v1/offers", "null", JSON, 400, "invalid"),
        ("POST", "/api/v1/offers", b"\xff{", JSON, 400, "invalid"),
        ("POST", "/api/v1/offers", "[" * 100_000, JSON, 400, "invalid"),
        ("POST", "/api/v1/listings", '{"title": "a", "\\ud800": 1}', JSON, 400, "invalid"),
        ("POST", "/api/v1/photos", "no boundary", FORM, 400, "invalid"),
        ("POST", "/api/v1/offers", "x" * 300_000, FORM, 400, "invalid"),
        ("GET", "/api/v1/listings?" + "a&" * 1001, "", JSON, 400, "invalid"),
        ("POST", "/api/v1/offers", "x" * 300_000, JSON, 413, "too_large"),
    ],
    ids=lambda value: ascii(value)[:25],
)
def test_every_refusal_has_the_one_shape(method, path, body, kind, status, code):
    client = Client(enforce_csrf_checks=True, headers=Agent("ada").headers)
    response = client.generic(method, path, body, kind)
    reply = response.json()
    assert (response.status_code, reply["code"]) == (status, code)
    assert list(reply) == ["error", "code", "parameter"] and reply["error"].endswith(".")
    assert ("Allow" in response) == (status == 405)


def test_a_crash_has_that_shape_too_and_gives_nothing_away(monkeypatch):
    monkeypatch.setattr(catalog, "search_listings", lambda **wanted: {}["a secret"])
    response = Client(raise_request_exception=False).get("/api/v1/listings")
    assert (response.status_code, response.json()["code"]) == (500, "server_error")
    assert "secret" not in response.text


def test_the_reference_page_says_how_each_field_is_sent(client):
    page = strip_tags(client.get("/api/v1/docs").text)
    words = " ".join(page.split())
    assert "Idempotency-Key header" in words and "required file, sent as multipart" in words
    assert "limit integer, from 1, up to 200, default 20" in words


def test_the_reference_page_has_every_route_and_no_broken_link(client):
    document, page = client.get("/api/v1/openapi.json").json(), client.get("/api/v1/docs").text
    assert {"/api/v1/listings", "/api/v1/status", "/api/v1/chat"} <= document["paths"].keys()
    names = {
        f"route-{it['operationId']}" for each in document["paths"].values() for it in each.values()
    }
    assert names | set(re.findall('href="#(.+?)"', page)) <= set(re.findall(' id="(.+?)"', page))
