"""allauth's views, through the site's own templates."""

import re

import pytest
from allauth.account.models import EmailAddress
from django.core.management import CommandError, call_command
from django.test import Client

from market.content.models import SiteText
from tests.market.notices.mailing import make_reader
from tests.market.samples import PASSWORD, make_listing, make_user

pytestmark = pytest.mark.django_db

EMAIL = "/accounts/email/"
RESET = "/accounts/password/reset/"
NEW_PASSWORD = dict.fromkeys(("password1", "password2"), "another long phrase")


def link_in(mail):
    return re.search(r"http://\S+", mail.body)[0]


def buttons(page):
    return re.findall(r'name="action_(\w+)"', page.text)


def test_an_address_is_changed(client, mailoutbox):
    client.force_login(make_reader())
    new = {"email": "new@example.com"}
    assert buttons(client.get(EMAIL)) == ["remove", "add"]
    page = client.post(EMAIL, new | {"action_add": ""}, follow=True)
    assert buttons(page) == ["send", "remove", "add"]
    link = link_in(mailoutbox[0])
    assert "Is <bdi>new@example.com</bdi> your address" in client.get(link).text
    client.post(link)
    assert "has been used already" in client.get(link).text
    assert buttons(client.get(EMAIL)) == ["primary", "remove", "add"]
    client.post(EMAIL, new | {"action_primary": ""})
    assert EmailAddress.objects.get(primary=True, verified=True).email == "new@example.com"


def test_a_password_is_reset_by_a_mail_in_the_sites_name(client, mailoutbox):
    SiteText.objects.create(logo="Odds & ends")
    page = client.post(RESET, {"email": make_reader().email}, follow=True)
    assert "If an account has confirmed that address" in page.text
    [mail] = mailoutbox
    assert mail.subject == "[Odds & ends] Reset your password"
    assert mail.body.startswith("Hello buyer,") and "\nOdds & ends. " in mail.body
    form = client.get(link_in(mail)).url
    assert "Your new password is set" in client.post(form, NEW_PASSWORD, follow=True).text
    assert "has been used already" in client.get(link_in(mail), follow=True).text


@pytest.mark.parametrize("host", ["", "mail.example.com"])
def test_no_reset_goes_to_an_address_added_by_mistake(client, mailoutbox, settings, host):
    settings.EMAIL_HOST = host
    EmailAddress.objects.create(user=make_reader(), email="stranger@example.com")
    answers = {
        client.post(RESET, {"email": address}).url
        for address in ("stranger@example.com", "Buyer@example.com", "nobody@example.com")
    }
    assert len(answers) == 1
    assert [mail.to[0].lower() for mail in mailoutbox] == ["buyer@example.com"]


@pytest.mark.parametrize(("host", "mails"), [("", 1), ("mail.example.com", 0)])
def test_an_only_address_needs_confirming_once_mail_leaves(
    client, mailoutbox, settings, host, mails
):
    settings.EMAIL_HOST = host
    client.post(RESET, {"email": make_reader(confirmed=False).email})
    assert len(mailoutbox) == mails


def test_a_stranger_who_gets_the_link_cannot_confirm_their_address(client, mailoutbox):
    client.force_login(make_reader())
    client.post(EMAIL, {"email": "stranger@example.com", "action_add": ""})
    link, stranger = link_in(mailoutbox[0]), Client()
    sign_in = stranger.post(link).url
    assert sign_in.startswith("/accounts/login/?next=/accounts/confirm-email/")
    stranger.force_login(make_reader("other"))
    assert stranger.post(link).status_code == 403
    assert not EmailAddress.objects.get(email="stranger@example.com").verified
    page = Client().post(sign_in, {"login": "buyer", "password": PASSWORD}, follow=True)
    assert "Yes, confirm it" in page.text


def test_a_password_is_changed_only_with_the_current_one(client):
    make_reader()
    page = client.post("/accounts/login/", {"login": "buyer", "password": PASSWORD}, follow=True)
    assert "You are signed in as buyer." in page.text
    for current, answer in (("a guess", "not your password"), (PASSWORD, "password is changed")):
        sent = NEW_PASSWORD | {"oldpassword": current}
        assert answer in client.post("/accounts/password/change/", sent, follow=True).text


def signs_in(name, password=PASSWORD):
    client = Client()
    client.post("/accounts/login/", {"login": name, "password": password})
    return client.get("/help/").context["user"].username


@pytest.mark.parametrize(
    ("name", "typed"),
    [("Émile", "émile"), ("Émile", "E\u0301MILE"), ("Ольга", "ольга"), ("Weiß", "WEISS")],
)
def test_a_username_is_the_same_in_any_case(client, name, typed):
    make_user(name)
    assert signs_in(typed) == name
    page = client.post("/accounts/signup/", {"username": typed, "password1": PASSWORD})
    assert "That username is taken." in page.text


def test_the_operators_tools_take_it_for_the_same_name(admin_client, tmp_path):
    owner, other = make_user("Émile"), make_user("other")
    (sheet := tmp_path / "stock.csv").write_text("title,price\nLamp,5\n")
    call_command("import_listings", sheet, seller="émile")
    assert owner.listings.get().title == "Lamp"
    for page in ("add", f"{other.pk}/change"):
        answer = admin_client.post(f"/admin/auth/user/{page}/", {"username": "émile"})
        assert "That username is taken." in answer.text
    with pytest.raises(CommandError, match="taken"):
        call_command("createsuperuser", "--noinput", username="émile", email="")
    admin_client.post(f"/admin/auth/user/{owner.pk}/change/", {"username": "émile"})
    owner.refresh_from_db()
    assert owner.username == "émile"


def test_accounts_that_differ_only_in_case_both_still_sign_in():
    names = [make_user(name).username for name in ("Émile", "émile")]
    assert [signs_in(name) for name in (*names, "Emile")] == [*names, ""]


def test_a_reset_lifts_the_lock_on_signing_in(client, mailoutbox):
    reader = make_reader()
    assert [signs_in("Buyer", "a guess") for _ in range(5)] + [signs_in("buyer")] == [""] * 6
    client.post(RESET, {"email": reader.email})
    client.post(client.get(link_in(mailoutbox[0])).url, NEW_PASSWORD)
    assert signs_in("buyer", NEW_PASSWORD["password1"]) == "buyer"


@pytest.mark.parametrize(
    "path", ["/listings/{}/checkout/?seen=90", "/listings/{}/message/", "/saved/searches/new/?q=a"]
)
def test_the_headers_link_leads_back_to_the_page_through_signing_up(client, path):
    path = path.format(make_listing().pk)
    sign_in = re.search(r'href="([^"]+)" data-sign-in', client.get(path).text)[1]
    sign_up = client.get(sign_in).context["signup_url"]
    assert client.post(sign_up, {"username": "new", "password1": PASSWORD}).url == path


def test_a_form_waits_through_a_password_reset(client, mailoutbox):
    client.post(f"/listings/{make_listing().pk}/message/", {"body": "Is it oak?"})
    client.post(RESET, {"email": make_reader().email})
    client.post(client.get(link_in(mailoutbox[0])).url, NEW_PASSWORD)
    account = {"login": "buyer", "password": NEW_PASSWORD["password1"]}
    assert "Is it oak?</textarea>" in client.post("/accounts/login/", account, follow=True).text
