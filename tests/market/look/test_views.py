import re

import pytest
from django.urls import reverse

from market.accounts.models import Visitor
from market.look import Look, change_look, get_look, stylesheet_url
from market.look.stylesheet import render_stylesheet
from tests.market.samples import make_user

pytestmark = pytest.mark.django_db


def test_the_default_look_follows_the_browser_and_a_mode_does_not(client):
    assert "prefers-color-scheme: dark" in client.get(stylesheet_url(Look())).text
    assert "prefers-color-scheme" not in client.get(stylesheet_url(Look(mode="light"))).text


def test_the_url_alone_gives_the_stylesheet_and_any_cache_may_keep_it(client):
    look = Look("dark", None, ("red", "#001122"), "teal", -1, {}, frozenset({"banner", "photos"}))
    response = client.get(stylesheet_url(look))
    assert response.text == render_stylesheet(look)
    assert '[data-section="banner"]' in response.text
    assert "font-size: 90%" in response.text
    assert response["Content-Type"] == "text/css"
    assert "immutable" in response["Cache-Control"]
    assert "Cookie" not in response.get("Vary", "")
    assert "max-age" not in client.get(reverse("market:look_css"))["Cache-Control"]


def test_wording_never_reaches_the_stylesheet():
    assert stylesheet_url(Look(texts={"logo": "}body{display:none"})) == stylesheet_url(Look())


@pytest.mark.parametrize(
    "parameters", [{"page": "red;}"}, {"accent": "fffffff"}, {"size": "9"}, {"hide": 'a"]'}]
)
def test_a_malformed_url_is_refused(client, parameters):
    assert client.get(reverse("market:look_css"), parameters).status_code == 400


@pytest.mark.parametrize(("button", "look"), [("undo", Look(mode="dark")), ("reset", Look())])
def test_the_buttons_work_without_the_chat(client, button, look):
    visitor = Visitor.objects.create(user=make_user("sam"))
    client.force_login(visitor.user)
    change_look(visitor=visitor, mode="dark")
    change_look(visitor=visitor, accent="red")
    response = client.post(reverse(f"market:look_{button}"), {"next": "/browse/?q=desk"})
    visitor.refresh_from_db()
    assert (get_look(visitor), response.url) == (look, "/browse/?q=desk")


def test_the_buttons_lead_only_to_this_site(client):
    assert client.post(reverse("market:look_undo"), {"next": "//example.com/"}).url == "/"
    assert client.get(reverse("market:look_reset")).status_code == 405


def test_each_button_shows_only_while_it_would_change_something(client):
    def shown():
        return re.findall(r'data-control="(\w+)"(?![^>]* hidden)', client.get("/help/").text)

    assert 'aria-label="The look of your page" hidden>' in client.get("/help/").text
    visitor = Visitor.objects.create(user=make_user("sam"))
    client.force_login(visitor.user)
    change_look(visitor=visitor, mode="dark")
    assert shown() == ["undo", "reset"]
    client.post(reverse("market:look_undo"))
    assert shown() == ["redo"]
    client.post(reverse("market:look_redo"))
    assert shown() == ["undo", "reset"]
    client.post(reverse("market:look_reset"))
    assert shown() == ["undo"]
