import io
import json
import re
import zipfile

import pytest
from allauth.account.models import EmailAddress
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from market.contact.models import Enquiry
from market.content.models import Page, SiteSettings
from market.core.errors import Refused
from market.membership import services
from market.membership.models import Consent, Invitation
from market.moderation.services import ban_person
from market.notices.models import Mail
from market.privacy.services import delete_account
from tests.market.samples import PASSWORD

pytestmark = pytest.mark.django_db

SIGN_UP = "/accounts/signup/"


@pytest.fixture
def closed():
    SiteSettings.objects.create(is_closed=True, email_domains="mill.example")


def sign_up(name, at=SIGN_UP, client=None, **fields):
    typed = {"username": name, "password1": PASSWORD, **fields}
    return (client or Client()).post(at, typed, follow=True)


def usernames():
    return set(User.objects.filter(is_staff=False).values_list("username", flat=True))


def tick(client):
    return re.search(r'name="agreed" value="(\w+)"', client.get(SIGN_UP).text)[1]


def mailed_link():
    return re.search(r"http://testserver(\S+)", Mail.objects.latest("id").body)[1]


def ask_to_join(email):
    return Client().post(reverse("account_join"), {"email": email})


def test_consent_is_to_the_text_on_show_and_is_exported(client):
    Page.objects.create(title="Terms", slug="terms", body="Be kind.", needs_consent=True)
    assert "Tick the box" in sign_up("ann").text
    earlier = tick(client)
    Page.objects.update(body="Be fair.")
    page = sign_up("ann", agreed=earlier).text
    assert "has just changed" in page and " checked" not in page and not usernames()

    sign_up("ann", client=client, agreed=tick(client))
    Page.objects.all().delete()
    download = client.post(reverse("privacy:data")).getvalue()
    [row] = json.loads(zipfile.ZipFile(io.BytesIO(download)).read("consents.json"))
    assert (row["terms_title"], row["terms_body"]) == ("Terms", "Be fair.")
    assert row["agreed_at"].startswith(str(timezone.now().year))
    delete_account(user=User.objects.get())
    assert not Consent.objects.exists()


def test_without_a_live_invitation_nobody_joins(closed):
    expired = Invitation.objects.create(expires_at=timezone.now())
    for at in (SIGN_UP, f"{SIGN_UP}?invitation=", f"{SIGN_UP}?invitation=%00", expired.path):
        assert sign_up("ann", at, email="ann@mill.example").request["PATH_INFO"].endswith("/join/")
    assert not usernames()
    services.forget_expired_invitations()
    assert not Invitation.objects.exists()


def test_a_mailed_invitation_works_once_and_confirms_its_own_address(closed, admin_client):
    fields = {"uses_left": 1, "expires_at_0": "2999-01-01", "expires_at_1": "12:00"}
    add = reverse("admin:membership_invitation_add")
    page = admin_client.post(add, fields | {"email": "Ann@example.com"}, follow=True)
    link = mailed_link()
    assert link in page.text
    assert "too short" in sign_up("ann", link, password1="a").text
    assert "Signed in as" in sign_up("ann", link, email="b@b.org").text
    assert list(EmailAddress.objects.values_list("email", "verified")) == [
        ("ann@example.com", True)
    ]
    assert "used already" in sign_up("bob", link).text
    assert usernames() == {"ann"}


def test_an_invitation_does_not_let_a_banned_address_back_in(closed, admin_user):
    banned = User.objects.create_user("ann", "ann@mill.example")
    ban_person(moderator=admin_user, person=banned, note="Scams")
    invitation = Invitation.objects.create(email="ann+again@mill.example")
    assert "cannot be used here" in sign_up("anna", invitation.path).text
    assert usernames() == {"ann"}


def test_a_shared_link_admits_as_many_as_it_says(closed):
    invitation = Invitation.objects.create(uses_left=2)
    for name in ("ann", "bob", "cyd"):
        sign_up(name, invitation.path, email=f"{name}@mill.example")
    assert usernames() == {"ann", "bob"}
    assert not EmailAddress.objects.filter(verified=True).exists()
    # As when it was used up between the check and the save.
    with pytest.raises(Refused):
        services.use_invitation(invitation=invitation)


def test_only_whoever_gets_mail_at_the_domain_joins_by_it(closed):
    for email in (
        *("ann@else.example", "ann@mill.example.org", "ann@sub.mill.example"),
        *('"ann@else.example"@mill.example', "ann%else.example@mill.example"),
    ):
        assert ask_to_join(email).status_code == 400, email
    assert not Mail.objects.exists()
    statuses = [ask_to_join("Ann@Mill.example").status_code for _ in range(4)]
    assert statuses == [302, 302, 302, 429] and not usernames()
    # With no mail server, staff have to pass the link on.
    assert Enquiry.objects.get().email == "ann@mill.example"
    sign_up("ann", mailed_link())
    assert EmailAddress.objects.get(user__username="ann", email="ann@mill.example").verified

    ask_to_join("bob@mill.example")
    SiteSettings.objects.update(email_domains="")
    sign_up("bob", mailed_link())
    assert usernames() == {"ann"}


def test_the_operators_domains_are_tidied_or_refused(admin_client):
    url = reverse("admin:content_sitesettings_change", args=[1])
    form = admin_client.get(url).context["adminform"].form
    shown = {field.name: field.value() for field in form if field.value() is not None}
    assert (
        "“mill” is not a domain" in admin_client.post(url, shown | {"email_domains": "mill"}).text
    )
    admin_client.post(url, shown | {"email_domains": "@Mill.example, b.org\r\nb.org"})
    assert SiteSettings.objects.get().email_domains == "mill.example\nb.org"
