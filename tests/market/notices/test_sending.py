import sys
from contextlib import nullcontext

import pytest
from aiosmtpd.smtp import AuthResult
from django.utils import timezone

from market.jobs import send_mail
from market.notices import sending
from market.notices.models import Mail
from market.notices.outbox import post, waiting
from market.notices.transports import mail_folder
from market.privacy.services import delete_account
from tests.market.notices.mailing import make_reader, parsed, sent_files, tell
from tests.market.samples import race

pytestmark = pytest.mark.django_db


def send_later():
    waiting().update(due_at=timezone.now())
    send_mail()


def states():
    return list(Mail.objects.order_by("pk").values_list("state", flat=True))


def test_smtp_carries_any_text_in_seven_bits(smtp, settings):
    settings.PARLEY_PUBLIC_URL = "https://a-rather-long-name-for-a-market.example.com"
    text = f"Café “vélo” {'à ' * 200}\n.\nEnd"
    tell(make_reader(), subject="Vélo", body=text)
    send_mail()
    [envelope] = smtp.received
    mail = parsed(envelope.content)
    assert (envelope.rcpt_tos, mail["Subject"]) == (["buyer@example.com"], "Vélo")
    assert envelope.content.isascii() and text.splitlines()[0] in mail.get_content()
    assert b"\r\nList-Unsubscribe: <https://a-rather" in envelope.content
    assert not mail_folder().exists()


def test_smtp_takes_notices_only_to_confirmed_addresses(smtp):
    tell(make_reader(confirmed=False))
    post(address="buyer@example.com", subject="Confirm", body="Follow the link.")
    send_mail()
    assert (states(), len(smtp.received)) == (["dropped", "sent"], 1)


def test_mail_waits_out_a_server_that_is_down(smtp):
    smtp.stop()
    reader = make_reader()
    tell(reader)
    tell(reader)
    send_mail()
    first, second = Mail.objects.order_by("pk")
    assert (first.attempts, second.attempts) == (1, 0)
    assert first.due_at > timezone.now() and "refused" in first.problem
    smtp.start()
    send_later()
    assert (states(), len(smtp.received)) == (["sent", "sent"], 2)


def test_a_refused_address_holds_up_no_other(smtp):
    smtp.refusals = {"gone@example.com": "550 No such user", "full@example.com": "452 Full"}
    for address in ("gone@example.com", "full@example.com", "nonsense", "é@example.com", "a@b.org"):
        post(address=address, subject="Hello", body="Hello")
    send_mail()
    assert states() == ["failed", "waiting", "failed", "failed", "sent"]
    for _ in sending.RETRY_MINUTES:
        send_later()
    assert Mail.objects.get(state="failed", problem="452 Full").attempts == 11


def test_mail_outlasts_a_providers_daily_cap(smtp):
    tell(make_reader())
    for step, reply in (
        ("DATA", "550 5.4.5 Daily user sending limit exceeded."),
        ("buyer@example.com", "550 5.4.5 Try tomorrow"),
        ("DATA", "554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException"),
        ("buyer@example.com", "552 5.2.2 Mailbox full"),
    ):
        smtp.refusals = {step: reply}
        send_later()
        assert (states(), Mail.objects.get().problem) == (["waiting"], reply)
    smtp.refusals = {}
    send_later()
    assert (states(), len(smtp.received)) == (["sent"], 1)
    assert sum(sending.RETRY_MINUTES) > 24 * 60


@pytest.mark.filterwarnings("ignore:Requiring AUTH", "ignore:Session.login_data")
def test_mail_waits_for_the_right_password(smtp, settings):
    def check(server, session, envelope, mechanism, login):
        return AuthResult(success=login.password == b"right", handled=False)

    smtp.stop()
    smtp.start(authenticator=check, auth_required=True, auth_require_tls=False)
    tell(make_reader())
    for password, state in (("", "waiting"), ("wrong", "waiting"), ("right", "sent")):
        settings.EMAIL_HOST_USER, settings.EMAIL_HOST_PASSWORD = "parley", password
        send_later()
        assert states() == [state]


def test_a_mail_whose_sender_died_is_sent_when_the_lease_ends(monkeypatch):
    tell(make_reader())
    with monkeypatch.context() as dying, pytest.raises(SystemExit):
        dying.setattr(sending, "open_transport", lambda: nullcontext(sys.exit))
        send_mail()
    assert sent_files() == []
    send_later()
    assert len(sent_files()) == 1


@pytest.mark.django_db(transaction=True)
def test_several_hosts_send_each_mail_once(smtp):
    reader = make_reader()
    for number in range(12):
        tell(reader, subject=str(number))
    race(*[send_mail] * 4)
    assert sorted(int(parsed(each.content)["Subject"]) for each in smtp.received) == [*range(12)]


def test_the_operator_sees_trouble_but_no_text_and_can_retry(smtp, admin_client):
    smtp.refusals = {"buyer@example.com": "550 Relaying denied"}
    tell(make_reader(), body="Private words")
    send_mail()
    pk = Mail.objects.get().pk
    page = admin_client.get(f"/admin/notices/mail/{pk}/change/").text
    assert "Relaying denied" in page and "Private words" not in page
    smtp.refusals = {}
    admin_client.post("/admin/notices/mail/", {"action": "try_again", "_selected_action": pk})
    send_mail()
    assert states() == ["sent"]


def test_a_deleted_accounts_files_go_with_it(client, settings, django_capture_on_commit_callbacks):
    settings.EMAIL_BACKEND = "market.notices.backend.OutboxBackend"
    client.force_login(leaver := make_reader("leaver"))
    for address in ("second@example.com", "removed@example.com"):
        client.post("/accounts/email/", {"email": address, "action_add": ""})
    tell(leaver)
    tell(make_reader("stayer"))
    assert len(sent_files()) == 4
    with django_capture_on_commit_callbacks(execute=True):
        client.post("/accounts/email/", {"email": "removed@example.com", "action_remove": ""})
        delete_account(user=leaver)
    assert [mail["To"] for mail in sent_files()] == ["stayer@example.com"]
