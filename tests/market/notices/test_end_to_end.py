"""From a page or a command, through the outbox, to a real SMTP server."""

import re
from importlib import import_module

import pytest
from allauth.account.models import EmailAddress
from django.apps import apps
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client

from market.jobs import send_mail
from market.notices.preferences import mailbox_of
from tests.market.notices.mailing import make_reader, parsed
from tests.market.samples import PASSWORD, make_listing, make_order

pytestmark = pytest.mark.django_db


@pytest.fixture
def delivered(smtp, settings):
    """The mail that has reached the server since the last call, by address."""
    settings.EMAIL_BACKEND = "market.notices.backend.OutboxBackend"

    def take():
        send_mail()
        mails, smtp.received = smtp.received, []
        return {mail.rcpt_tos[0]: parsed(mail.content) for mail in mails}

    return take


def link_in(mail):
    return re.search(r"http://\S+", mail.get_content())[0]


def test_a_seller_confirms_hears_of_an_order_and_resets_their_password(client, delivered):
    address = "seller@example.com"
    client.post(
        "/accounts/signup/", {"username": "seller", "email": address, "password1": PASSWORD}
    )
    confirmation = delivered()[address]
    make_order()
    assert delivered() == {}
    assert "Nothing is mailed to" in client.get("/dashboard/").text

    client.post(link_in(confirmation))
    assert "Nothing is mailed to" not in client.get("/dashboard/").text
    make_order(make_listing("Lamp"))
    notice = delivered()[address]
    assert notice["Subject"] == "New order: Lamp"
    assert "Accept order" in client.get(link_in(notice)).text

    other = Client()
    other.post("/accounts/password/reset/", {"email": address})
    new = dict.fromkeys(("password1", "password2"), "another long phrase")
    other.post(other.get(link_in(delivered()[address])).url, new)
    assert other.login(username="seller", password=new["password1"])


def test_the_first_operator_is_mailed_a_dispute(delivered):
    call_command("createsuperuser", "--noinput", username="operator", email="Op@example.com")
    make_order(steps=["accept", "dispute"])
    assert delivered()["op@example.com"]["Subject"] == "Dispute to decide: Oak desk"


def test_an_upgrade_confirms_only_the_addresses_typed_at_the_server():
    operator = User.objects.create_superuser("operator", "op@example.com")
    promoted = make_reader("promoted", confirmed=False)
    User.objects.update(is_superuser=True)
    migration = import_module("market.accounts.migrations.0002_confirm_operators")
    migration.confirm_operators(apps, None)
    assert [mailbox_of(user).is_confirmed for user in (operator, promoted)] == [True, False]
    assert EmailAddress.objects.count() == 2
