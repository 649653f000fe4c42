"""What anyone can load."""

import json
from urllib.parse import urlsplit

import pytest

PUBLIC = [
    "/",
    "/browse/",
    "/help/",
    "/contact/",
    "/sell/",
    "/accounts/login/",
    "/accounts/signup/",
    "/api/v1/docs",
]
PRIVATE = ["/dashboard/", "/my-listings/", "/orders/", "/offers/", "/inbox/", "/accounts/data/"]


def test_the_site_is_ready(deployment):
    status = deployment.status()
    assert status["hosted"]["state"] in ("off", "ready", "parked")
    assert status["local"]["state"] in ("off", "priming", "warm"), "The cause is in the site's log."
    assert status["search"]["pending"] >= 0


@pytest.mark.parametrize("path", PUBLIC)
def test_a_public_page_is_served_with_its_policy(visitor, path):
    page = visitor.open(path)
    assert (page.status, page.path) == (200, path)
    assert page.html.h1 and page.html.select("#chat-form")
    assert "default-src" in page.response.headers["Content-Security-Policy"]
    assert page.response.headers["X-Content-Type-Options"] == "nosniff"


def test_the_home_pages_styles_scripts_and_fonts_are_served(visitor):
    files = visitor.open("/").html.select("head link[href], head script[src]")
    assert len(files) > 5
    for file in files:
        response = visitor.request("GET", file.get("href") or file["src"])
        assert response.status_code == 200, response.url
        assert "html" not in response.headers["Content-Type"], response.url


@pytest.mark.parametrize("path", PRIVATE)
def test_a_private_page_asks_for_a_sign_in(visitor, buyer, path):
    assert visitor.open(path).path == "/accounts/login/"
    page = buyer.open(path)
    assert (page.status, page.path) == (200, path)


def test_the_operators_pages_are_closed_to_members(buyer):
    for path in ("/admin/auth/user/", "/moderation/", "/enquiries/", "/monitor/", "/metrics"):
        page = buyer.open(path)
        assert page.status in (401, 403, 404) or page.path != path, path


def test_a_missing_page_is_the_sites_own(visitor):
    page = visitor.open("/no-such-page/")
    assert page.status == 404
    assert page.html.select("[data-slot=logo]")


def test_a_form_from_another_site_is_refused(visitor):
    response = visitor.request("POST", "/chat/say", data={"message": "hello"})
    assert response.status_code == 403


def test_search_engines_get_the_public_address_and_a_listings_data(deployment, visitor, stock):
    assert f"Sitemap: {deployment.url}/sitemap.xml" in visitor.request("GET", "/robots.txt").text
    assert f"<loc>{deployment.url}/" in visitor.request("GET", "/sitemap.xml").text
    page = visitor.open(stock["kettle"]["url"])
    product = json.loads(page.html.select_one("script[type='application/ld+json']").string)
    assert product["name"] == stock["kettle"]["title"]
    assert float(product["offers"]["price"]) == 25
    assert urlsplit(product["offers"]["url"]).path == page.path


def test_a_shared_link_has_a_preview_with_the_public_address(deployment, visitor, stock):
    page = visitor.open(stock["kettle"]["url"], shared="yes")
    assert stock["kettle"]["title"] in page.html.select_one("[property='og:title']")["content"]
    assert page.html.select_one("[rel=canonical]")["href"] == deployment.url + page.path
    assert page.html.select_one("[data-share]")["data-share"] == deployment.url + page.path


def test_the_footers_links_and_the_manifests_icons_are_served(visitor):
    home = visitor.open("/").html
    manifest = visitor.request("GET", home.select_one("[rel=manifest]")["href"]).json()
    icons = [icon["src"] for icon in manifest["icons"]]
    assert manifest["name"] and icons
    for path in (*icons, *(link["href"] for link in home.select("footer a"))):
        assert visitor.request("GET", path).status_code == 200, path
