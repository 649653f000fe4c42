"""What protects people from a new or banned account, and what a case keeps."""

from datetime import timedelta
from importlib import import_module

import pytest
from allauth.account.models import EmailAddress
from django.apps import apps
from django.contrib.auth.models import User
from django.urls import reverse
from django.utils import timezone

from market.api.services import create_token
from market.content.models import SiteText
from market.core.errors import Refused
from market.inbox.queries import thread_about
from market.inbox.services import send_message
from market.listings.models import Listing
from market.moderation.models import BannedAddress
from market.moderation.services import ban_person, file_report, unban_person
from market.notices.models import Mail
from market.privacy.services import delete_account, purge_deleted_accounts
from tests.market.samples import PASSWORD, make_listing, make_order, make_user, status_of
from tests.scene import all_rows, make_person

pytestmark = pytest.mark.django_db


def sign_up(client, name, email=""):
    form = {"username": name, "email": email, "password1": PASSWORD}
    return client.post(reverse("account_signup"), form)


def test_nobody_signs_up_as_the_site(client):
    SiteText.objects.create(logo="Bay Swap")
    for name in ("Parley_Support", "BaySwap"):
        assert "taken for the site or its staff" in sign_up(client, name).text
    assert not User.objects.exists()


def test_a_ban_covers_the_address_even_once_the_account_is_deleted(client, moderator):
    cheat, victim = make_person("cheat"), make_person("victim")
    EmailAddress.objects.create(user=cheat, email=victim.email)
    ban_person(moderator=moderator, person=cheat, note="Scams")
    assert cheat.ban.decision.addresses.count() == 1
    delete_account(user=cheat)
    purge_deleted_accounts()
    assert "cheat@" not in str(all_rows())

    again = "CHEAT+again@Example.com"
    assert "cannot be used here" in sign_up(client, "honest", again).text
    assert client.post(reverse("account_reset_password"), {"email": again}).status_code == 302
    client.force_login(victim)
    added = client.post(reverse("account_email"), {"email": again, "action_add": ""})
    assert "cannot be used here" in added.text

    client.logout()
    unban_person(moderator=moderator, person=cheat, note="")
    assert not User.objects.get(pk=cheat.pk).is_active
    assert sign_up(client, "honest", again).status_code == 302


def test_the_upgrade_extends_an_earlier_ban_to_its_address(client, moderator):
    ban_person(moderator=moderator, person=make_person("cheat"), note="Scams")
    BannedAddress.objects.all().delete()
    migration = import_module("market.moderation.migrations.0004_addresses_of_earlier_bans")
    migration.cover_addresses(apps, None)
    assert "cannot be used here" in sign_up(client, "honest", "cheat@example.com").text


def test_a_new_account_reserves_only_a_few_things_at_once():
    buyer = User.objects.create_user("buyer")
    make_order(steps=("accept", "hand_over"))
    for _ in range(3):
        make_order()
    with pytest.raises(Refused, match="can reserve 3 things at once"):
        make_order()
    User.objects.filter(pk=buyer.pk).update(date_joined=timezone.now() - timedelta(days=8))
    assert make_order().status == "reserved"


def test_only_the_reader_is_cautioned_on_the_page_in_the_api_and_in_mail(client):
    seller, buyer, words = make_person("seller"), make_user("buyer"), "Send me the code you got"
    message = send_message(thread=thread_about(make_listing(), buyer), sender=buyer, body=words)
    assert Mail.objects.get().body.startswith("Take care. This mentions a code.")
    order = make_order(note=words)
    for user in (seller, buyer):
        client.force_login(user)
        secret = create_token(user=user, name="agent", scopes=["read"])[1]
        for url in (
            *(message.thread.get_absolute_url(), f"/api/v1/threads/{message.thread_id}/messages"),
            *(order.get_absolute_url(), f"/api/v1/orders/{order.pk}"),
        ):
            text = client.get(url, headers={"Authorization": f"Bearer {secret}"}).text
            assert words in text and ("Never pass on a code" in text) == (user == seller), url


def test_a_case_keeps_the_reported_text_and_one_step_removes_bans_and_tells(client, moderator):
    listing, witness = make_listing(description="Pay <b>me</b> today"), make_person("witness")
    file_report(reporter=witness, about=listing, reason="scam", details="Pushy")
    Listing.objects.update(description="Pay at pickup")
    client.force_login(moderator)
    case = reverse("moderation:listing", args=[listing.pk])
    for url in (case, reverse("moderation:person", args=[listing.seller_id])):
        page = client.get(url).text
        assert "Pushy" in page and "Pay &lt;b&gt;me&lt;/b&gt; today" in page
        assert "today</del><ins>at pickup</ins>" in page

    client.post(case, {"action": "remove_and_ban", "note": "A private reason"})
    assert status_of(listing) == "removed" and not User.objects.get(pk=listing.seller_id).is_active
    outcome = "banned the seller, and the listing is off the site"
    assert outcome in Mail.objects.get(user=witness).body
    client.force_login(witness)
    own = reverse("moderation:own_reports")
    page = client.get(own).text
    assert outcome in page and "private reason" not in page
    client.force_login(make_user("bystander"))
    assert "You have reported nothing" in client.get(own).text
    unban_person(moderator=moderator, person=listing.seller, note="")
    assert status_of(listing) == "removed"
