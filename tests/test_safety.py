"""What holds on every route: CSRF protection, and pages that need nothing inline."""

from html.parser import HTMLParser

import pytest
from django.contrib import admin
from django.test import Client
from django.urls import reverse

from parley import paths
from tests.scene import all_routes, all_rows
from tests.test_routes import MAILED_LINKS, TABLE

API = {route.name for route in all_routes() if route.name.startswith("api:")} - {"api:docs"}
READ_NO_COOKIE = {*API, "notices:opt_out"}
DATA_BLOCKS = ("application/json", "application/ld+json")


class Inspector(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.faults = []
        self._needs_token = False
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = {name: value or "" for name, value in attributes}
        is_code = tag == "script" and given.get("type") not in DATA_BLOCKS
        if tag == "style" or (is_code and "src" not in given):
            self.faults.append(f"an inline {tag}")
        for name, value in given.items():
            if name == "style" or name.startswith(("on", "hx-on")):
                self.faults.append(f"{name} on a {tag}")
            if name in ("href", "action") and value.startswith("javascript:"):
                self.faults.append(f"a script in {name}")
        if tag == "form":
            self._needs_token = given.get("method", "").lower() == "post"
        if given.get("name") == "csrfmiddlewaretoken":
            self._needs_token = False

    def handle_endtag(self, tag):
        if tag == "form" and self._needs_token:
            self.faults.append("a form without its token")


@pytest.fixture
def scene(scene):
    scene.moderator.is_superuser = True
    scene.moderator.save()
    return scene


def all_urls(scene):
    urls = {reverse(route.name): route.name for route in all_routes() if not route.parameters}
    urls |= {row.url(scene): row.name for row in TABLE}
    urls |= {link(scene.owner): name for name, link in MAILED_LINKS.items()}
    for model in admin.site._registry:
        if row := model.objects.first():
            for page in ("change", "delete", "history"):
                name = f"admin:{model._meta.app_label}_{model._meta.model_name}_{page}"
                urls[reverse(name, args=[row.pk])] = name
    return urls


def test_only_routes_that_read_no_cookie_are_exempt_from_csrf():
    exempt = {route.name for route in all_routes() if getattr(route.view, "csrf_exempt", False)}
    assert exempt == READ_NO_COOKIE


def test_a_post_without_the_token_is_refused_everywhere(scene):
    client = Client(enforce_csrf_checks=True)
    client.force_login(scene.moderator)
    before = all_rows()
    for url, name in all_urls(scene).items():
        if name not in READ_NO_COOKIE:
            response = client.post(url)
            assert response.status_code == 403 and "form has expired" in response.text, url
    assert all_rows() == before


@pytest.mark.parametrize("who", ["owner", "counterpart", "moderator", "anonymous"])
def test_every_page_keeps_to_the_policy_and_its_forms_carry_the_token(client, scene, who):
    if who != "anonymous":
        client.force_login(getattr(scene, who))
    for url, name in all_urls(scene).items():
        if name.startswith("admin:") and who != "moderator":
            continue
        response = client.get(url)
        policy = response["Content-Security-Policy"]
        assert "default-src 'self'" in policy and "unsafe" not in policy, url
        if response.get("Content-Type", "").startswith("text/html") and name != "notices:opt_out":
            assert Inspector(response.text).faults == [], url


def test_no_template_has_anything_inline():
    """Reaches the branches that the scene does not."""
    templates = list((paths.ASSETS / "templates").rglob("*.html"))
    faults = {path.name: Inspector(path.read_text()).faults for path in templates}
    assert len(templates) > 50
    assert {
        name: found for name, found in faults.items() if set(found) - {"a form without its token"}
    } == {}
