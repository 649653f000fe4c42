import re
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from market import jobs
from market.api import services
from market.api.models import Receipt, Token
from market.moderation.services import ban_person, unban_person
from market.privacy.services import delete_account
from market.rates.models import RateWindow
from parley.api import api
from tests.market.api.calling import Agent
from tests.market.samples import PASSWORD, make_listing, make_offer, make_user
from tests.scene import all_rows

pytestmark = pytest.mark.django_db

PAGE = "/accounts/tokens/"
WANTED = {"name": "My <b>helper", "scopes": ["read", "offer"], "days": 7}


def test_a_token_is_shown_once_stored_nowhere_and_can_be_revoked(client):
    client.force_login(make_user("ada"))
    made = client.post(PAGE, WANTED)
    secret = re.search(r"parley_\w{48}", made.text)[0]
    assert "no-store" in made["Cache-Control"] and "<b>" not in made.text
    assert secret[7:-4] not in f"{all_rows()} {dict(client.session)} {client.get(PAGE).text}"

    headers = {"Authorization": f"Bearer {secret}"}
    me = client.get("/api/v1/me", headers=headers).json()
    assert (me["name"], me["scopes"]) == ("ada", ["read", "offer"])
    assert "Last used" in client.get(PAGE).text

    client.post(reverse("tokens:revoke", args=[Token.objects.get().pk]))
    refused = client.get("/api/v1/me", headers=headers)
    assert (refused.status_code, refused["WWW-Authenticate"]) == (401, "Bearer")
    assert client.post(PAGE, WANTED).status_code == 200


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({}, "already have a token named"),
        ({"name": "Other"}, "You can have 1 tokens"),
        ({"name": "Other", "scopes": []}, "at least one"),
        ({"name": "Other", "scopes": ["root"]}, "valid choice"),
    ],
)
def test_a_refused_form_says_why_and_keeps_what_was_typed(client, monkeypatch, change, cause):
    monkeypatch.setattr(services, "MAX_TOKENS", 1)
    client.force_login(make_user("ada"))
    client.post(PAGE, WANTED)
    page = client.post(PAGE, WANTED | change)
    assert (page.status_code, Token.objects.count()) == (400, 1)
    assert cause in page.text and f'value="{change.get("name", "My ")}' in page.text


@pytest.mark.parametrize("end", ["expiry", "ban", "deactivation", "deletion", "new password"])
def test_a_token_dies(client, admin_user, end):
    agent = Agent("ada", lifetime=timedelta(days=1))
    assert agent.post("listings", key="1", title="Desk").status_code == 201
    if end == "expiry":
        Token.objects.update(expires_at=timezone.now())
    elif end == "ban":
        for decide in (ban_person, unban_person):
            decide(moderator=admin_user, person=agent.user, note="Spam")
    elif end == "deactivation":
        agent.user.is_active = False
        agent.user.save()
    elif end == "deletion":
        delete_account(user=agent.user)
        assert not any(model.objects.exists() for model in (Token, Receipt))
    else:
        client.force_login(agent.user)
        new = dict.fromkeys(("password1", "password2"), "another long phrase")
        client.post(reverse("account_change_password"), {"oldpassword": PASSWORD, **new})
    assert agent.post("listings", key="1", title="Desk").status_code == 401
    assert agent.get("listings").status_code == 401


def test_a_revoked_token_is_forgotten_later():
    Agent("ada"), Agent("bob")
    Token.objects.filter(user__username="ada").update(revoked_at=timezone.now() - timedelta(days=1))
    jobs.tidy_api()
    assert Token.objects.get().user.username == "bob"


def test_a_proxys_own_credential_leaves_the_public_routes_open(client):
    for credential in ("Basic YTpi", "Bearer from-the-proxy"):
        headers = {"Authorization": credential}
        assert client.get("/api/v1/listings", headers=headers).status_code == 200
        assert client.get("/api/v1/me", headers=headers).status_code == 401


def test_every_route_asks_for_the_scopes_that_the_document_names(client, settings):
    settings.PARLEY_API_RATE = 0
    agents = {scope: Agent("ada", [scope]) for scope in services.Scope.values}
    for path, operations in api.document["paths"].items():
        for method, operation in operations.items():
            choices = operation.get("security", [{}])
            named = {scope for choice in choices for scope in choice.get("token", ())}
            assert named or method == "get" or path.endswith(("/chat", "/forget", "/checkouts"))
            url = path.replace("{id}", "1")
            assert (client.generic(method, url).status_code == 401) == ({} not in choices), path
            for scope, agent in agents.items():
                status = client.generic(method, url, headers=agent.headers).status_code
                assert (status == 403) == bool(named and scope not in named), (path, scope)


def test_only_the_scope_sell_sets_a_price_that_a_buyer_can_take():
    agent = Agent("seller", set(services.Scope.values) - {"sell", "read"})
    listing, draft = make_listing(), make_listing(status="draft")
    refused = [
        agent.post("listings", title="Desk", price="1", publish=True),
        agent.post(f"listings/{draft.pk}/moves", move="publish"),
        agent.patch(f"listings/{listing.pk}", price="1"),
        agent.post(f"offers/{make_offer(listing).pk}/answers", answer="accept"),
    ]
    assert {reply.json()["error"] for reply in refused} == {
        "This needs a token with the scope “sell”."
    }
    assert agent.patch(f"listings/{draft.pk}", price="1").status_code == 200
    assert agent.get(f"listings/{draft.pk}").status_code == 404


def test_a_persons_tokens_share_one_limit_a_minute(settings):
    settings.PARLEY_API_RATE = 2
    one, other = Agent("ada"), Agent("ada")
    assert [agent.get("me").status_code for agent in (one, other, Agent("bob"))] == [200] * 3
    refused = one.get("listings")
    assert (refused.status_code, refused.json()["code"]) == (429, "too_fast")
    assert 0 < int(refused["Retry-After"]) <= 60
    RateWindow.objects.update(closes_at=timezone.now())
    assert [other.get("me").status_code for _ in range(3)] == [200, 200, 429]
