"""Putting mail in the outbox. A row is part of the caller's transaction; a job sends it."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models import Max, QuerySet
from django.utils import timezone

from market.core.text import one_line, paragraphs
from market.notices.models import Kind, Mail
from market.notices.preferences import mailbox_of, wanted_kinds

MAX_SUBJECT = 200
TOPIC_GAP = timedelta(minutes=10)


def notify(*, user: User, kind: Kind, subject: str, body: str, path: str, topic: str = "") -> None:
    """Tell `user`, if they want to be told, with a link to `path` on this site.

    Notices on one `topic` leave `TOPIC_GAP` apart, and a newer one replaces one that still waits.
    """
    # Someone who is banned is still told why.
    if not (user.is_active or kind == Kind.MODERATION) or kind not in wanted_kinds(user):
        return
    if not (address := mailbox_of(user).address):
        return
    due_at = timezone.now()
    if topic:
        withdraw(user=user, topic=topic)
        earlier = Mail.objects.filter(user=user, topic=topic)
        if last := earlier.aggregate(last=Max("sent_at"))["last"]:
            due_at = max(due_at, last + TOPIC_GAP)
    Mail.objects.create(
        user=user,
        kind=kind,
        topic=topic,
        address=address,
        subject=_subject(subject),
        body=paragraphs(body),
        path=path,
        due_at=due_at,
    )


def withdraw(*, user: User, topic: str) -> None:
    """For what they have now seen on the site."""
    waiting().filter(user=user, topic=topic).delete()


def post(*, address: str, subject: str, body: str) -> None:
    """Mail that somebody asked for, so it has no opt-out."""
    Mail.objects.create(address=one_line(address), subject=_subject(subject), body=paragraphs(body))


def forget_posted(*, address: str) -> None:
    Mail.objects.filter(user=None, address__iexact=address).delete()


def retry(*, mails: QuerySet[Mail]) -> int:
    troubled = mails.exclude(problem="")
    return troubled.update(state=Mail.State.WAITING, attempts=0, problem="", due_at=timezone.now())


def waiting() -> QuerySet[Mail]:
    return Mail.objects.filter(state=Mail.State.WAITING)


def _subject(text: str) -> str:
    line = one_line(text)
    return line if len(line) <= MAX_SUBJECT else f"{line[: MAX_SUBJECT - 1]}…"
