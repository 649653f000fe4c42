import pytest
from django.test import Client

from market.notices.links import opt_out_path
from market.notices.models import Kind
from market.notices.preferences import wanted_kinds
from tests.market.notices.mailing import make_reader, sent_files, tell

pytestmark = pytest.mark.django_db


def test_a_mails_link_asks_first_then_stops_its_kind_without_signing_in():
    reader, stranger = make_reader(), Client(enforce_csrf_checks=True)
    tell(reader)
    link = sent_files()[0]["List-Unsubscribe"].strip("<>")
    assert "Stop mail about orders?" in stranger.get(link).text
    assert wanted_kinds(reader) == list(Kind)
    tell(reader, subject="Already queued")
    assert stranger.post(link, {"List-Unsubscribe": "One-Click"}).status_code == 200
    tell(reader, kind="offers", subject="Offer")
    assert {mail["Subject"] for mail in sent_files()} == {"Sold", "Offer"}
    stranger.post(link, {"all": ""})
    assert wanted_kinds(reader) == []


def test_an_altered_link_stops_nothing(client):
    reader, other = make_reader(), make_reader("other")
    link = opt_out_path(reader, "orders")
    for altered in (
        link.replace(f"/{reader.pk}-", f"/{other.pk}-"),
        link.replace("orders", "offers"),
        "/notices/stop/%00é/",
    ):
        response = client.post(altered)
        assert response.status_code == 404 and "This link does not work" in response.text
    assert wanted_kinds(reader) == wanted_kinds(other) == list(Kind)


def test_the_preferences_page_turns_kinds_off_and_on(client):
    client.force_login(reader := make_reader())
    for wanted in (["offers"], [], ["orders", "alerts"]):
        client.post("/notices/", {"kinds": [*wanted, "\x00nonsense"]})
        assert wanted_kinds(reader) == wanted
        assert client.get("/notices/").text.count(" checked") == len(wanted)


def test_the_page_says_why_nothing_is_mailed(client, settings):
    settings.EMAIL_HOST = "127.0.0.1"
    client.force_login(make_reader(confirmed=False))
    assert "until you follow the link" in client.get("/notices/").text
