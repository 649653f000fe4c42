"""A site that is for members only shows nothing to anyone else, at any route."""

import re
from types import SimpleNamespace

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve, reverse
from django.utils.regex_helper import normalize

from market.accounts.visitors import new_visitor
from market.content.models import Page, SiteSettings
from market.listings.photos import set_photos, store_photo
from parley.members_only import OPEN_ROUTES
from tests.market.api.calling import bearer
from tests.market.samples import make_listing, upload
from tests.scene import all_rows

pytestmark = pytest.mark.django_db

OPEN = {
    *("account_login", "account_signup", "account_join", "account_reset_password"),
    *("account_reset_password_done", "account_reset_password_from_key"),
    *("account_reset_password_from_key_done", "contact:write", "crawling:robots"),
    *("market:look_css", "notices:opt_out"),
    *("branding:manifest", "branding:mark", "branding:picture"),
}


@pytest.fixture
def site():
    """Everything that only members may see says "secret"."""
    seller = User.objects.create_user("secret-seller")
    listing = make_listing("Secret oak desk", seller=seller)
    photo = store_photo(uploader=new_visitor(), upload=upload())
    set_photos(listing=listing, photos=[photo])
    Page.objects.create(title="Secret plans", slug="plans", body="A secret")
    Page.objects.create(title="Terms", slug="terms", body="Be kind.", needs_consent=True)
    # Someone who used the chat while the site was still open.
    outsider = Client()
    outsider.post(reverse("chat:say"), {"message": "oak"})
    assert "Secret oak desk" in outsider.get(reverse("account_login")).text
    SiteSettings.objects.create(is_closed=True)
    return SimpleNamespace(seller=seller, listing=listing, photo=photo, outsider=outsider)


def every_path(values, patterns=None, prefix="/"):
    """One for each route, named or not, the admin's and allauth's included."""
    for each in get_resolver().url_patterns if patterns is None else patterns:
        template, names = normalize(each.pattern.regex.pattern)[0]
        path = prefix + template % {name: values.get(name, values["pk"]) for name in names}
        if isinstance(each, URLResolver):
            yield from every_path(values, each.url_patterns, path)
        else:
            yield path


def test_every_route_is_shut_but_for_the_way_in(site):
    values = {"pk": site.listing.pk, "name": site.photo.image.name, "slug": "plans", "part": 0}
    paths = set(every_path(values | {"app_label": "auth", "picture": "logo"}))
    assert {site.photo.url, "/api/v1/status", "/sitemap.xml", "/chat/say", "/admin/"} <= paths
    before, opened = all_rows(), set()
    for path in paths:
        route = resolve(path).view_name
        for response in (site.outsider.get(path), site.outsider.post(path)):
            assert not re.search(rb"secret|og:", response.getvalue(), re.IGNORECASE), path
            to_sign_in = response.get("Location", "").startswith(reverse("account_login"))
            if not (response.status_code == 401 if path.startswith("/api/") else to_sign_in):
                opened.add(route)
    assert opened == OPEN == OPEN_ROUTES
    changed = {table for table, rows in all_rows().items() if rows != before[table]}
    assert not changed


def test_an_outsider_reads_the_terms_and_crawlers_are_sent_away(site, client):
    assert "Be kind." in client.get("/pages/terms/").text
    assert client.get("/pages/nothing/").status_code == client.get("/pages/plans/").status_code
    assert "secret" not in site.outsider.get("/nothing/").text.lower()
    assert client.get("/robots.txt").text.split() == ["User-agent:", "*", "Disallow:", "/"]


def test_a_chat_whose_session_has_ended_goes_to_sign_in(site, client):
    headers = {"HX-Current-URL": "http://testserver/browse/"}
    response = client.post(reverse("chat:say"), {"message": "oak"}, headers=headers)
    assert response.status_code == 401
    assert response["HX-Redirect"].startswith("/accounts/login/?next=")


def test_a_member_sees_everything_and_no_proxy_may_keep_it(site, client):
    client.force_login(site.seller)
    for path in (site.listing.get_absolute_url(), site.photo.url, "/sitemap.xml", "/pages/plans/"):
        response = client.get(path)
        assert response.status_code == 200 and b"og:" not in response.getvalue()
        assert re.search("private|no-store", response["Cache-Control"]), path
        assert "public" not in response["Cache-Control"]


def test_the_api_takes_a_live_token_of_a_member(site):
    client = Client(headers=bearer(site.seller))
    routes = ("status", "openapi.json", "listings")
    assert {client.get(f"/api/v1/{route}").status_code for route in routes} == {200}
    reply = client.post("/api/v1/chat", {"message": "oak"}, "application/json").json()
    assert [card["id"] for card in reply["cards"]] == [site.listing.pk]
    assert client.get(site.listing.get_absolute_url()).status_code == 302
    User.objects.update(is_active=False)
    assert {client.get(f"/api/v1/{route}").status_code for route in routes} == {401}
