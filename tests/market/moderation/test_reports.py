from functools import partial

import pytest
from django.urls import reverse

from market.core.errors import Refused
from market.moderation import services
from market.moderation.models import Report
from market.moderation.services import file_report
from market.notices.models import Mail
from tests.market.samples import make_listing, make_user, race

pytestmark = pytest.mark.django_db


def report(about, by="buyer", reason="scam", details=""):
    return file_report(reporter=make_user(by), about=about, reason=reason, details=details)


def test_a_report_reaches_the_queue_as_text(client, moderator):
    listing = make_listing("<b>Desk</b>")
    client.force_login(make_user("buyer"))
    form = reverse("moderation:report_listing", args=[listing.pk])
    assert form in client.get(listing.get_absolute_url()).text
    sent = client.post(form, {"reason": "scam", "details": "<i>Wants</i> gift cards"}, follow=True)
    assert "A moderator will look" in sent.text

    client.force_login(moderator)
    assert "&lt;b&gt;Desk" in client.get(reverse("moderation:queue")).text
    case = client.get(reverse("moderation:listing", args=[listing.pk]))
    assert "&lt;i&gt;Wants&lt;/i&gt; gift cards" in case.text


@pytest.mark.parametrize(
    ("sent", "error"),
    [
        ({"details": "My words"}, "Choose what is wrong."),
        ({"reason": "other", "details": ""}, "Say what is wrong."),
        ({"reason": "spam", "details": "x" * 1001}, "at most 1000 characters"),
    ],
)
def test_a_bad_report_comes_back_with_what_was_typed(client, sent, error):
    client.force_login(make_user("buyer"))
    page = client.post(reverse("moderation:report_person", args=[make_user("seller").pk]), sent)
    assert error in page.text and f"\n{sent['details']}</textarea>" in page.text
    assert not Report.objects.exists()


def test_the_most_reported_case_comes_first_and_staff_hear_of_each_once(client, moderator):
    desk = make_listing()
    report(desk.seller)
    report(desk)
    report(desk, by="neighbour")
    client.force_login(moderator)
    cases = client.get(reverse("moderation:queue")).context["cases"]
    assert [(case.first.listing, len(case.reports)) for case in cases] == [(desk, 2), (None, 1)]
    assert Mail.objects.filter(user=moderator).count() == 2


@pytest.mark.django_db(transaction=True)
def test_reporting_the_same_thing_again_makes_no_second_report():
    desk, buyer = make_listing(), make_user("buyer")
    race(*[partial(file_report, reporter=buyer, about=desk, reason="scam")] * 4)
    report(desk, reason="spam", details="More")
    assert list(Report.objects.values_list("reason", "details")) == [("spam", "More")]


def test_reports_are_limited(monkeypatch):
    monkeypatch.setattr(services, "MAX_REPORTS_PER_DAY", 1)
    report(make_listing())
    with pytest.raises(Refused, match="reports a day"):
        report(make_listing())
    with pytest.raises(Refused, match="your own"):
        report(make_listing(), by="seller")


def test_deleting_a_listing_does_not_shake_off_its_reports(client, moderator):
    for title in ("Stolen bike", "Stolen phone"):
        listing = make_listing(title)
        report(listing)
        listing.delete()
    client.force_login(moderator)
    page = client.get(reverse("moderation:person", args=[listing.seller_id]))
    assert "Stolen bike" in page.text and "Stolen phone" in page.text


def test_staff_do_not_see_reports_about_themselves(client, moderator):
    listing = make_listing(seller=moderator)
    report(listing)
    client.force_login(moderator)
    assert client.get(reverse("moderation:queue")).context["cases"] == []
    assert client.get(reverse("moderation:listing", args=[listing.pk])).status_code == 404
    assert client.get(reverse("moderation:person", args=[moderator.pk])).status_code == 404
    assert not Mail.objects.exists()


@pytest.mark.parametrize("page", ["queue", "in_force", "record"])
def test_only_staff_have_the_moderation_pages(client, page):
    url = reverse(f"moderation:{page}")
    assert client.get(url)["Location"].startswith(reverse("account_login"))
    client.force_login(make_user("buyer"))
    assert client.get(url).status_code == 404
