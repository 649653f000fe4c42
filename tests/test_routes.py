"""Who may do what at every route that takes an object's id. A new route needs a row in TABLE."""

import json
import re
from copy import deepcopy
from dataclasses import dataclass, field
from operator import attrgetter

import pytest
from allauth.account.forms import default_token_generator
from allauth.account.models import EmailConfirmationHMAC
from allauth.account.utils import user_pk_to_url_str
from django.contrib import admin
from django.contrib.auth.models import Group
from django.db import connection, transaction
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from market.content.models import SiteSettings, SiteText
from market.moderation.models import ScreeningLists
from market.notices.links import opt_out_path
from market.selling.expiry import renewal_path
from market.trade.services.orders import mark_seen
from tests.market.api.calling import bearer
from tests.market.samples import PASSWORD
from tests.scene import all_routes, all_rows

pytestmark = pytest.mark.django_db

PEOPLE = ("owner", "counterpart", "stranger", "moderator", "anonymous")


@dataclass(frozen=True)
class Row:
    """`get` and `post` give one outcome for each of PEOPLE.

    "acts" is the only one in which the database changes. "page" is a 200, "sign-in" a redirect
    to sign in, "away" any other redirect, and a number that status.
    """

    name: str
    of: str
    """Where in the scene the route's parameter is."""
    get: str
    post: str
    data: dict[str, object] = field(default_factory=dict)

    def url(self, scene):
        value = attrgetter(self.of)(scene)
        return reverse(self.name, args=[getattr(value, "pk", value)])


@dataclass(frozen=True)
class Call:
    """A route of the API, called by each of PEOPLE with a token that has every scope."""

    operation: str
    of: str
    method: str
    outcomes: str
    body: dict[str, object] = field(default_factory=dict)

    def send(self, client, pk):
        name, body = f"api:{self.operation}", self.body
        if self.operation in ("create_checkout", "make_offer"):
            url, body = reverse(name), body | {"listing": pk}
        else:
            url = reverse(name, args=[pk])
        return client.generic(self.method.upper(), url, json.dumps(body), "application/json")


EVERYONE = "page page page page page"
OWNER = "page 404 404 404 sign-in"
PARTIES = "page page 404 404 sign-in"
MODERATOR = "404 404 404 page sign-in"
OTHERS = "404 page page page sign-in"
HIDDEN = "page 404 404 404 404"
NO_ONE = "405 405 405 405 405"
AWAY = "away away away away away"
OWNER_ACTS = "acts 404 404 404 sign-in"
PARTIES_ACT = "acts acts 404 404 sign-in"
MODERATOR_ACTS = "404 404 404 acts sign-in"
OTHERS_ACT = "404 acts acts acts sign-in"
BUYERS_ACT = "409 acts acts acts sign-in"

EDIT = {"title": "Changed", "price": "5"}
BUY = {"price": "90"}
BID = {"amount": "60"}
SAY = {"body": "Hello"}
REMOVE = {"action": "remove", "note": "Spam"}
REPORT = {"reason": "scam"}

# fmt: off
TABLE = [
    Row("market:listing", "listing", EVERYONE, NO_ONE),
    Row("market:listing", "draft", HIDDEN, NO_ONE),
    Row("market:listing", "removed", HIDDEN, NO_ONE),
    Row("market:viewed", "listing", NO_ONE, "204 acts acts acts acts"),
    Row("market:viewed", "draft", NO_ONE, "204 404 404 404 404"),
    Row("market:profile", "owner", EVERYONE, NO_ONE),
    Row("market:photo", "listing.cover.image.name", EVERYONE, NO_ONE),
    Row("market:edit", "listing", OWNER, OWNER_ACTS, EDIT),
    Row("market:edit", "removed", "away 404 404 404 sign-in", "page 404 404 404 sign-in", EDIT),
    Row("market:move", "listing", AWAY, OWNER_ACTS, {"move": "withdraw"}),
    Row("market:change", "listing", OWNER, OWNER_ACTS, {"price": "5"}),
    Row("market:change", "removed", *["away 404 404 404 sign-in"] * 2, {"price": "5"}),
    Row("market:delete", "draft", OWNER, OWNER_ACTS),
    Row("market:delete", "removed", *["away 404 404 404 sign-in"] * 2),

    Row("pile:review", "pile", OWNER, OWNER_ACTS, {"action": "unskip"}),
    Row("pile:progress", "pile", OWNER, "405 405 405 405 sign-in"),
    Row("pile:split", "pile", *["away 404 404 404 sign-in"] * 2),
    Row("pile:forget", "pile", AWAY, OWNER_ACTS),

    Row("trade:checkout", "listing", EVERYONE, BUYERS_ACT, BUY),
    Row("trade:checkout", "draft", HIDDEN, "409 404 404 404 404", BUY),
    Row("trade:offer", "listing", EVERYONE, BUYERS_ACT, BID),
    Row("trade:offer", "draft", HIDDEN, "409 404 404 404 404", BID),
    Row("trade:negotiation", "offer", PARTIES, "acts 409 404 404 sign-in", {"answer": "accept"}),
    Row("trade:negotiation", "offer", PARTIES, "409 acts 404 404 sign-in", {"answer": "withdraw"}),
    Row("trade:order", "order", PARTIES, PARTIES_ACT, {"step": "cancel"}),
    Row("trade:order", "order", PARTIES, "acts 409 404 404 sign-in", {"step": "accept"}),

    Row("inbox:write", "listing", EVERYONE, BUYERS_ACT, SAY),
    Row("inbox:write", "draft", HIDDEN, "409 404 404 404 404", SAY),
    Row("inbox:thread", "thread", PARTIES, PARTIES_ACT, SAY),
    Row("inbox:newer", "thread", PARTIES, NO_ONE, {"after": 0}),
    Row("inbox:photo", "message_photo", PARTIES, NO_ONE),
    Row("inbox:about_order", "order", PARTIES, PARTIES_ACT, SAY),
    Row("inbox:block", "owner", AWAY, OTHERS_ACT),
    Row("inbox:unblock", "nuisance", AWAY, "acts away away away sign-in"),

    Row("watching:favourite", "listing", AWAY, "away away acts acts sign-in"),
    Row("watching:favourite", "draft", *["away 404 404 404 404"] * 2),
    Row("watching:unfavourite", "listing", AWAY, "away acts away away sign-in"),
    Row("watching:delete_search", "search", AWAY, OWNER_ACTS),

    Row("importing:import", "upload", OWNER, OWNER_ACTS, {"start": "", "title": 0, "price": 1}),
    Row("importing:progress", "upload", OWNER, "405 405 405 405 sign-in"),
    Row("importing:cancel", "upload", AWAY, OWNER_ACTS),
    Row("tokens:revoke", "token", AWAY, OWNER_ACTS),
    Row("market:page", "page.slug", EVERYONE, NO_ONE),
    Row("branding:picture", "logo", EVERYONE, NO_ONE),
    Row("contact:mark", "enquiry", NO_ONE, MODERATOR_ACTS),
    Row("crawling:listings", "sitemap_part", EVERYONE, NO_ONE),

    Row("moderation:report_listing", "listing", OTHERS, OTHERS_ACT, REPORT),
    Row("moderation:report_listing", "draft", *["404 404 404 404 sign-in"] * 2, REPORT),
    Row("moderation:report_person", "owner", OTHERS, OTHERS_ACT, REPORT),
    Row("moderation:listing", "listing", MODERATOR, MODERATOR_ACTS, REMOVE),
    Row("moderation:listing", "removed", MODERATOR, MODERATOR_ACTS, {"action": "restore"}),
    Row("moderation:listing", "draft", *["404 404 404 404 sign-in"] * 2, REMOVE),
    Row("moderation:person", "owner", MODERATOR, MODERATOR_ACTS, {"action": "ban", "note": "x"}),
]

API_PARTIES = "page page 404 404 401"
API_OWNER_ACTS = "acts 404 404 404 401"
API_PARTIES_ACT = "acts acts 404 404 401"

API_TABLE = [
    Call("get_product", "listing", "get", EVERYONE),
    Call("get_product", "draft", "get", HIDDEN),
    Call("get_product", "removed", "get", HIDDEN),
    Call("update_listing", "listing", "patch", API_OWNER_ACTS, EDIT),
    Call("update_listing", "removed", "patch", "409 404 404 404 401", EDIT),
    Call("delete_draft", "draft", "delete", API_OWNER_ACTS),
    Call("delete_draft", "removed", "delete", "409 404 404 404 401"),
    Call("move_listing", "draft", "post", API_OWNER_ACTS, {"move": "publish"}),
    Call("move_listing", "removed", "post", "409 404 404 404 401", {"move": "relist"}),

    Call("create_checkout", "listing", "post", "409 page page page page"),
    Call("create_checkout", "draft", "post", "404 404 404 404 404"),
    Call("make_offer", "listing", "post", "409 acts acts acts 401", BID),
    Call("make_offer", "draft", "post", "409 404 404 404 401", BID),
    Call("get_offer", "offer", "get", API_PARTIES),
    Call("answer_offer", "offer", "post", "acts 409 404 404 401", {"answer": "accept"}),
    Call("answer_offer", "offer", "post", "409 acts 404 404 401", {"answer": "withdraw"}),
    Call("get_order", "order", "get", API_PARTIES),
    Call("advance_order", "order", "post", API_PARTIES_ACT, {"step": "cancel"}),
    Call("advance_order", "order", "post", "acts 409 404 404 401", {"step": "accept"}),
    Call("add_order_note", "order", "post", API_PARTIES_ACT, {"note": "Hello"}),

    Call("message_seller", "listing", "post", "409 acts acts acts 401", SAY),
    Call("message_seller", "draft", "post", "409 404 404 404 401", SAY),
    Call("list_messages", "thread", "get", API_PARTIES),
    Call("send_message", "thread", "post", API_PARTIES_ACT, SAY),
    Call("mark_read", "thread", "post", "400 400 404 404 401", {"up_to": 2**62}),
]
# fmt: on

MAILED_LINKS = {
    "market:renew": renewal_path,
    "notices:opt_out": lambda user: opt_out_path(user, "orders"),
    "account_confirm_email": lambda user: reverse(
        "account_confirm_email", args=[EmailConfirmationHMAC(user.emailaddress_set.get()).key]
    ),
    "account_reset_password_from_key": lambda user: reverse(
        "account_reset_password_from_key",
        args=[user_pk_to_url_str(user), default_token_generator.make_token(user)],
    ),
}
"""Here the signed link is the proof. Confirming an address takes its owner's session too."""


@pytest.fixture
def sessions(scene):
    """The cookies of each of PEOPLE."""
    clients = {who: Client() for who in PEOPLE}
    for who in PEOPLE[:-1]:
        clients[who].force_login(getattr(scene, who))
    return {who: client.cookies for who, client in clients.items()}


READS = re.compile(r"SELECT |(RELEASE |ROLLBACK TO )?SAVEPOINT ")


def client_with(cookies, headers=None):
    client = Client(headers=headers)
    client.cookies = deepcopy(cookies)
    return client


def outcome(send, *arguments):
    """What one request does. It is undone afterwards."""
    statements = []

    def note(execute, sql, *rest):
        statements.append(sql)
        return execute(sql, *rest)

    with transaction.atomic():
        with connection.execute_wrapper(note):
            response = send(*arguments)
        # Reading every table takes longer than most requests, and most write nothing.
        after = None if all(map(READS.match, statements)) else all_rows()
        transaction.set_rollback(True)
    return named(response, changed=after is not None and after != all_rows())


def named(response, changed):
    status = response.status_code
    if changed:
        return "acts" if status < 400 else f"{status}, yet it acts"
    if status == 302:
        return "sign-in" if "/login/" in response["Location"] else "away"
    return "page" if status == 200 else str(status)


def outcomes(sessions, method, url, data=None):
    sends = (getattr(client_with(sessions[who]), method) for who in PEOPLE)
    return " ".join(outcome(send, url, data) for send in sends)


def test_every_route_with_a_parameter_is_covered():
    routes = {route.name for route in all_routes() if route.parameters}
    ours = {name for name in routes if not name.startswith("admin:")}
    ours.remove("accounts:confirm_email")  # It stands at the address of allauth's.
    calls = {f"api:{call.operation}" for call in API_TABLE} & routes
    assert ours == {row.name for row in TABLE} | calls | MAILED_LINKS.keys()


def test_each_person_gets_what_the_table_says(scene, sessions, subtests):
    scene.order.refresh_from_db()
    mark_seen(order=scene.order, user=scene.owner)
    for row in TABLE:
        with subtests.test(f"{row.name} {row.of}"):
            assert outcomes(sessions, "get", row.url(scene), row.data) == row.get
            assert outcomes(sessions, "post", row.url(scene), row.data) == row.post


def test_a_button_pressed_while_signed_out_is_finished_once_after_signing_in(scene, subtests):
    for row in (row for row in TABLE if row.get == AWAY and row.post.startswith(("acts", "404"))):
        who = getattr(scene, PEOPLE[row.post.split().index("acts")])
        with subtests.test(row.name), transaction.atomic():
            client = Client()
            sign_in = client.post(row.url(scene), row.data).url
            finish = client.post(sign_in, {"login": who.username, "password": PASSWORD}).url
            before = all_rows()
            client.get(finish)
            assert (done := all_rows()) != before
            assert client.get(finish).status_code == 302 and all_rows() == done
            transaction.set_rollback(True)


def test_each_token_gets_what_the_table_says_whatever_the_cookie(
    scene, sessions, subtests, settings
):
    settings.PARLEY_API_RATE = 0
    tokens = [*(bearer(getattr(scene, who)) for who in PEOPLE[:-1]), {}]
    for call in API_TABLE:
        found = []
        for token in tokens:
            client = client_with(sessions["owner"], token)
            client.get(reverse("api:get_me"))  # A token's use is noted now and then.
            found.append(outcome(call.send, client, getattr(scene, call.of).pk))
        with subtests.test(f"{call.operation} {call.of}"):
            assert " ".join(found) == call.outcomes


def test_an_id_that_names_nothing_is_a_404_in_the_api(scene):
    client = Client(headers=bearer(scene.owner))
    for call in API_TABLE:
        for pk in (2**31 + 7, 2**63 - 1, 10**30):
            reply = call.send(client, pk).json()
            assert reply["code"] == "not_found" or reply["parameter"] == "listing", call


def test_nothing_private_is_on_a_page_that_a_stranger_can_open(scene):
    clients = Client(), Client()
    clients[0].force_login(scene.stranger)
    for row in TABLE:
        for client in clients:
            assert b"private " not in client.get(row.url(scene)).getvalue(), row


def test_an_id_that_names_nothing_is_a_404(scene):
    scene.moderator.is_superuser = True
    scene.moderator.save()
    numbered = {route.name for route in all_routes() if route.parameters == ("pk",)}
    client = Client()
    client.force_login(scene.moderator)
    buttons = {row.name for row in TABLE if row.get == AWAY}
    for name in numbered:
        for pk in (0, 2**31, 10**30):
            url = reverse(name, args=[pk])
            sends = (client.post,) if name in buttons else (client.get, client.post)
            assert {send(url).status_code for send in sends} - {405} == {404}, url


@pytest.mark.parametrize("name", MAILED_LINKS)
def test_a_mailed_link_acts_only_by_post_and_only_as_it_was_signed(scene, sessions, name):
    scene.owner.emailaddress_set.update(verified=False)
    scene.owner.listings.update(reminded_at=timezone.now())
    link = MAILED_LINKS[name](scene.owner)
    data = dict.fromkeys(("password1", "password2"), "another long phrase")
    forged = link.removesuffix("/") + "x/"
    assert "acts" not in outcomes(sessions, "get", link) + outcomes(sessions, "post", forged, data)
    who = "owner" if name == "account_confirm_email" else PEOPLE[-1]
    client, before = client_with(sessions[who]), all_rows()
    client.post(client.get(link).get("Location", link), data)
    assert all_rows() != before


def test_the_admin_gives_an_object_to_no_one_without_its_permission(scene, sessions):
    """The moderator is staff, but has no permission on any model."""
    Group.objects.create(name="Helpers")
    SiteText.objects.create()
    SiteSettings.objects.create()
    ScreeningLists.objects.create()
    models = {f"admin:{m._meta.app_label}_{m._meta.model_name}": m for m in admin.site._registry}
    pages = {
        route.name for route in all_routes() if route.name.startswith("admin:") and route.parameters
    }
    # These only redirect, list an app's models or say "not found".
    pages -= {
        "admin:<path:object_id>/",
        "admin:(?P<url>.*)$",
        "admin:app_list",
        "admin:view_on_site",
    }
    clients = {who: client_with(cookies) for who, cookies in sessions.items()}
    before = all_rows()
    for name in pages:
        model = models[re.sub(r"(_password)?_(change|history|delete)$", "", name)]
        row = model.objects.order_by("pk").first()
        assert row, f"The scene has no {model.__name__}."
        url = reverse(name, args=[row.pk])
        for who, client in clients.items():
            for response in (client.get(url), client.post(url, {"post": "yes"})):
                sent_to_sign_in = response.get("Location", "").startswith(reverse("admin:login"))
                assert response.status_code == 403 if who == "moderator" else sent_to_sign_in, url
    assert all_rows() == before
