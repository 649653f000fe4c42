import pytest
from django.contrib.auth.models import User
from django.test import Client

from chat import router
from chat.actions import Text, Theme
from chat.models import Turn
from chat.tiers import Choice
from market.accounts.models import Visitor
from market.demo import load_demo
from market.listings.models import Listing
from tests.observing import count_queries

pytestmark = pytest.mark.django_db


def say(client, message):
    return client.post("/chat/say", {"message": message}, HTTP_HX_REQUEST="true")


def test_the_chat_is_on_every_page_and_is_the_visitors_own(client):
    say(client, "my secret wish")
    for page in ("/", "/accounts/login/", "/no-such-page"):
        assert b"my secret wish" in client.get(page).content
    assert b"my secret wish" not in Client().get("/").content


def test_a_message_stays_text(client):
    assert b"<script" not in say(client, "<script>alert(1)</script>").content


def test_signing_in_to_a_used_account_keeps_both_chats(client):
    user = User.objects.create_user("ada", password="a long password")
    Turn.objects.create(visitor=Visitor.objects.create(user=user), message="earlier", tier="local")
    say(client, "before signing in")
    client.post("/accounts/login/", {"login": "ada", "password": "a long password"})
    page = client.get("/").content
    assert b"earlier" in page
    assert b"before signing in" in page


def test_old_cards_show_todays_facts_in_a_flat_number_of_queries(client):
    load_demo()
    counts = []
    for message in ("hose", "bike", "garden"):
        say(client, message)
        counts.append(count_queries(client, "/accounts/login/"))
    assert len(set(counts)) == 1
    Listing.objects.filter(sku="hose").update(price=77)
    assert b"$77" in client.get("/accounts/login/").content


def test_a_refusal_is_a_sentence(client):
    response = say(client, "a" * 600)
    assert response.status_code == 400
    assert response.text == "The message has 600 characters; the limit is 500."


def test_without_scripts_the_form_leads_back_to_a_page_of_this_site(client):
    for referer, target in (("http://testserver/x", "http://testserver/x"), ("//evil.test", "/")):
        assert client.post("/chat/say", {"message": "desk"}, HTTP_REFERER=referer).url == target


def test_clearing_removes_only_their_own_turns(client):
    say(client, "mine")
    say(Client(), "theirs")
    client.post("/chat/clear")
    assert [turn.message for turn in Turn.objects.all()] == ["theirs"]


def test_a_reply_carries_the_look_that_it_leaves(client, monkeypatch):
    assert "data-undo" not in say(client, "desk").text
    choice = Choice("local", (Text(slot="logo", value="Mine"), Theme(mode="dark")))
    monkeypatch.setitem(router.TIERS, "local", lambda question: choice)
    reply = say(client, "dark, and call it Mine").text
    assert all(part in reply for part in ("data-undo", 'data-logo="Mine"', "mode=dark"))
