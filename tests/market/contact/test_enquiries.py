from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from market.contact import services
from market.contact.models import MAX_BODY, Enquiry
from market.notices.models import Mail
from tests.scene import make_person

pytestmark = pytest.mark.django_db


def write(client, body="Hello", email="ann@example.com", **request):
    return client.post(reverse("contact:write"), {"email": email, "body": body}, **request)


def test_staff_read_a_message_on_the_site_and_get_a_notice(client):
    helper, staff = make_person("morgan", is_staff=True), Client()
    staff.force_login(helper)
    for _ in range(2):
        assert "has reached our staff" in write(client, "<b>Help</b>", follow=True).text
    page = staff.get(reverse("contact:waiting")).text
    assert page.count("&lt;b&gt;Help&lt;/b&gt;") == 1
    assert 'Enquiries <span class="count">1' in page
    assert list(Mail.objects.values_list("user", "path")) == [(helper.pk, "/enquiries/")]

    staff.post(reverse("contact:mark", args=[Enquiry.objects.get().pk]))
    assert "Nothing is waiting" in staff.get(reverse("contact:waiting")).text
    assert "ann@example.com" in staff.get(reverse("contact:done")).text
    client.force_login(make_person("stan"))
    assert client.get(reverse("contact:done")).status_code == 404


def test_a_message_past_a_limit_is_refused_and_handed_back(client, monkeypatch):
    monkeypatch.setattr(services, "SIGNED_OUT_PER_HOUR", services.PER_HOUR + 1)
    assert f"at most {MAX_BODY} characters" in write(client, "x" * (MAX_BODY + 1)).text
    assert "valid email" in write(client, email="ann").text
    for n in range(services.PER_HOUR):
        write(client, f"Message {n}")
    refused = write(client, "One more")
    assert refused.status_code == 429 and "One more" in refused.text
    statuses = [write(client, f"From {n}", REMOTE_ADDR=f"192.0.2.{n}").status_code for n in (1, 2)]
    assert statuses == [302, 429]
    client.force_login(make_person("stan"))
    assert write(client).status_code == 302
    assert Enquiry.objects.count() == services.PER_HOUR + 2


def test_only_what_was_done_long_ago_is_forgotten():
    now = timezone.now()
    for body, done_at in (("waiting", None), ("new", now), ("old", now - timedelta(days=91))):
        Enquiry.objects.create(email="ann@example.com", body=body, done_at=done_at)
    services.forget_old_enquiries()
    assert {each.body for each in Enquiry.objects.all()} == {"waiting", "new"}
