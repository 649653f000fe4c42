"""Emptying the outbox. A mail is sent at least once, and twice only if we die as it leaves."""

import logging
from datetime import timedelta

from django.utils import timezone

from market.core.text import one_line
from market.notices.models import Kind, Mail
from market.notices.outbox import waiting
from market.notices.preferences import mailbox_of, wanted_kinds
from market.notices.transports import Deferred, Deliver, Rejected, mail_folder, open_transport

BATCH = 50
LEASE = timedelta(minutes=5)
RETRY_MINUTES = (0.25, 1, 5, 15, 60, 180, 360, 720, 1440, 1440)

logger = logging.getLogger(__name__)
KEPT = timedelta(days=30)


def send_due() -> bool:
    """Send one batch, and say whether another could follow at once."""
    due = waiting().filter(due_at__lte=timezone.now()).select_related("user")
    mails = list(due.order_by("due_at", "pk")[:BATCH])
    with open_transport() as deliver:
        for mail in mails:
            if _claim(mail) and not _attempt(mail, deliver):
                return False
    return len(mails) == BATCH


def _claim(mail: Mail) -> bool:
    """The UPDATE matches for one host only. If that host dies, the mail falls due again."""
    unclaimed = waiting().filter(pk=mail.pk, due_at=mail.due_at)
    mail.attempts += 1
    return bool(unclaimed.update(attempts=mail.attempts, due_at=timezone.now() + LEASE))


def _attempt(mail: Mail, deliver: Deliver) -> bool:
    """False when the way out is broken for the other mails too."""
    if mail.user:
        mail.address = mailbox_of(mail.user).address
    if reason := _why_unwanted(mail):
        _settle(mail, Mail.State.DROPPED, reason)
        return True
    try:
        deliver(mail)
    except Deferred as error:
        _postpone(mail, str(error))
    except OSError as error:
        _postpone(mail, str(error) or type(error).__name__)
        return False
    except (Rejected, ValueError) as error:
        _settle(mail, Mail.State.FAILED, str(error))
    except Exception as error:  # One mail that cannot be written must not stop the rest.
        logger.exception("%s cannot be written.", mail)
        _postpone(mail, repr(error))
    else:
        _settle(mail, Mail.State.SENT)
    return True


def _why_unwanted(mail: Mail) -> str:
    """Asked again now, as a mail can wait for days."""
    if not mail.user:
        return ""
    if not mail.user.is_active and mail.kind != Kind.MODERATION:
        return "The account is closed."
    if mail.kind not in wanted_kinds(mail.user):
        return "They have opted out."
    if not mailbox_of(mail.user).gets_notices:
        return "They have no confirmed address."
    return ""


def _postpone(mail: Mail, problem: str) -> None:
    if mail.attempts > len(RETRY_MINUTES):
        _settle(mail, Mail.State.FAILED, problem)
        return
    pause = timedelta(minutes=RETRY_MINUTES[mail.attempts - 1])
    logger.warning("%s was not sent, and is tried again in %s: %s", mail, pause, _brief(problem))
    waiting().filter(pk=mail.pk).update(due_at=timezone.now() + pause, problem=_brief(problem))


def _settle(mail: Mail, state: Mail.State, problem: str = "") -> None:
    if state == Mail.State.FAILED:
        logger.error("%s cannot be sent: %s", mail, _brief(problem))
    is_sent = state == Mail.State.SENT
    Mail.objects.filter(pk=mail.pk).update(
        state=state,
        problem=_brief(problem),
        address=mail.address,
        sent_at=timezone.now() if is_sent else None,
        # A password reset's link is as good as the password, so no copy is kept.
        body="" if is_sent and not mail.user else mail.body,
    )


def _brief(problem: str) -> str:
    return one_line(problem)[:300]


def forget_old_mail() -> None:
    oldest = timezone.now() - KEPT
    Mail.objects.filter(created_at__lt=oldest).exclude(state=Mail.State.WAITING).delete()
    for file in mail_folder().glob("*.eml"):
        if file.stat().st_mtime < oldest.timestamp():
            file.unlink(missing_ok=True)
