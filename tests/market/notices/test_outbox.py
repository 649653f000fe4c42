import os
import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from market.notices.composing import compose
from market.notices.models import Mail
from market.notices.outbox import TOPIC_GAP, waiting
from market.notices.sending import forget_old_mail
from market.notices.transports import mail_folder
from tests.market.notices.mailing import make_reader, parsed, sent_files, tell
from tests.market.samples import PASSWORD, make_user

pytestmark = pytest.mark.django_db


def test_a_notice_becomes_one_file_with_its_links(settings):
    settings.PARLEY_PUBLIC_URL = "https://shop.example.com"
    tell(make_reader(confirmed=False), subject="“Café” sold")
    sent_files()
    [mail] = sent_files()
    assert (mail["To"], mail["Subject"]) == ("buyer@example.com", "“Café” sold")
    assert "\nhttps://shop.example.com/orders/" in mail.get_content()
    opt_out = re.fullmatch(r"<(https://shop.example.com/\S+)>", mail["List-Unsubscribe"])[1]
    assert (
        opt_out.encode() in next(mail_folder().glob("*.eml")).read_bytes().split(b"\r\n\r\n", 1)[1]
    )


def test_a_notice_is_undone_with_its_transaction():
    reader = make_reader()
    with transaction.atomic():
        tell(reader)
        transaction.set_rollback(True)
    assert sent_files() == []


def test_nothing_is_queued_without_an_address():
    tell(make_user("buyer"))
    assert not Mail.objects.exists()


def test_a_banned_person_hears_only_from_the_moderator():
    reader = make_reader()
    tell(reader, subject="Queued before the ban")
    User.objects.update(is_active=False)
    reader.refresh_from_db()
    tell(reader)
    tell(reader, kind="moderation", subject="Why")
    assert [mail["Subject"] for mail in sent_files()] == ["Why"]


def test_without_a_public_url_links_start_where_their_reader_signed_in(client):
    reader, other = make_reader(), make_reader("other")
    login = {"login": "buyer", "password": PASSWORD}
    client.post("/accounts/login/", login, headers={"Host": "localhost:8123"})
    tell(reader)
    tell(other)
    texts = {mail["To"]: mail.get_content() for mail in sent_files()}
    assert "http://localhost:8123/orders/" in texts[reader.email]
    assert "http://127.0.0.1:8000/orders/" in texts[other.email]


def test_notices_on_a_topic_are_spaced_and_the_latest_wins():
    reader = make_reader()
    tell(reader, topic="t", subject="First")
    sent_files()
    tell(reader, topic="t", subject="Second")
    tell(reader, topic="t", subject="Third")
    assert len(sent_files()) == 1
    first = Mail.objects.get(subject="First")
    assert list(waiting().values_list("subject", "due_at")) == [
        ("Third", first.sent_at + TOPIC_GAP)
    ]


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(text=st.text(st.characters(), max_size=300))
@example(text="Hi\r\nBcc: x@example.com\r\n\r\nbody\x00")
@example(text="=?utf-8?q?Hi=0D=0ABcc:_x@example.com?=")
@example(text="😀" * 300)
def test_no_text_can_add_a_header(text):
    reader = User.objects.first() or make_reader()
    tell(reader, subject="Plain")
    tell(reader, subject=text, body=text * 5)
    hostile, plain = (compose(mail).as_bytes() for mail in Mail.objects.order_by("-pk")[:2])
    assert parsed(hostile).keys() == parsed(plain).keys()
    assert "\n" not in parsed(hostile)["Subject"]
    assert max(map(len, hostile.split(b"\r\n"))) <= 998


def test_a_password_reset_goes_through_the_outbox_and_no_copy_stays(client, settings):
    settings.EMAIL_BACKEND = "market.notices.backend.OutboxBackend"
    client.post("/accounts/password/reset/", {"email": make_reader().email})
    [mail] = sent_files()
    assert client.get(re.search(r"http://\S+/key/\S+", mail.get_content())[0]).status_code == 302
    assert (mail["List-Unsubscribe"], Mail.objects.get().body) == (None, "")


def test_old_mail_is_forgotten_unless_it_still_waits():
    reader = make_reader()
    tell(reader)
    sent_files()
    tell(reader, subject="Waiting")
    Mail.objects.update(created_at=timezone.now() - timedelta(days=31))
    os.utime(next(mail_folder().iterdir()), (0, 0))
    forget_old_mail()
    assert (Mail.objects.get().subject, list(mail_folder().iterdir())) == ("Waiting", [])
