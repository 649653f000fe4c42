"""Sending and reading messages, and blocking people."""

from collections.abc import Sequence
from datetime import timedelta

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone

from market.accounts.models import Block
from market.accounts.queries import blocked_between, has_blocked
from market.core.database import locked_user
from market.core.errors import Refused
from market.core.text import paragraphs
from market.inbox.models import Message, MessagePhoto, Thread
from market.inbox.photos import stored_photos
from market.inbox.queries import unread_by
from market.notices.models import Kind
from market.notices.outbox import notify, withdraw
from market.rates.limits import count_request
from market.safety.cautions import caution_for
from market.trade.services.offers import end_offers_between

MAX_LENGTH = 2000
RATES = ((20, timedelta(minutes=1), "a minute"), (200, timedelta(hours=1), "an hour"))
MAX_NEW_THREADS_PER_HOUR = 20
REPEAT_WINDOW = timedelta(minutes=2)


def send_message(
    *, thread: Thread, sender: User, body: str, uploads: Sequence["UploadedFile[bytes]"] = ()
) -> Message:
    """`thread` may be an unsaved one from `thread_about`. Sending twice gives the same message."""
    body = checked_body(body, has_photos=bool(uploads))
    with stored_photos(uploads, sender=sender) as photos:
        return _send(thread, sender, body, photos)


@transaction.atomic
def _send(thread: Thread, sender: User, body: str, photos: list[MessagePhoto]) -> Message:
    # One sender's requests take turns, so that a double submit and the limits are seen.
    sender = locked_user(sender)
    if reason := why_closed(thread, sender):
        raise Refused(reason)
    thread, is_new = Thread.objects.get_or_create(
        listing=thread.listing, buyer=thread.buyer, defaults={"seller": thread.seller}
    )
    now = timezone.now()
    last = thread.messages.filter(created_at__gt=now - REPEAT_WINDOW).order_by("pk").last()
    if last and (last.sender_id, last.body) == (sender.pk, body) and _has_same(last, photos):
        return last
    _count_message(sender, is_new=is_new)
    recipient = thread.other_than(sender)
    already_told = unread_by(recipient).filter(thread=thread).exists()
    message = thread.messages.create(sender=sender, recipient=recipient, body=body)
    Thread.objects.filter(pk=thread.pk).update(written_at=now)
    if not already_told:
        _tell(message, has_photos=bool(photos))
    for photo in photos:
        photo.message = message
    MessagePhoto.objects.bulk_create(photos)
    return message


def _has_same(message: Message, photos: list[MessagePhoto]) -> bool:
    return [sent.image.size for sent in message.photos.all()] == [new.image.size for new in photos]


@transaction.atomic
def mark_read(*, thread: Thread, reader: User, up_to: Message) -> None:
    """`up_to` is the last one that they were shown: another may have come since."""
    unread = unread_by(reader).filter(thread=thread)
    if unread.filter(pk__lte=up_to.pk).update(is_read=True) and not unread.exists():
        withdraw(user=reader, topic=_topic(thread))


def why_closed(thread: Thread, user: User) -> str:
    """Why `user` cannot write here; empty when they can."""
    if thread.buyer_id == thread.seller_id:
        return "This is your own listing."
    if user.pk not in (thread.buyer_id, thread.seller_id) or not user.is_active:
        return "You cannot write in this conversation."
    other = thread.other_than(user)
    if not other.is_active:
        return "This person is no longer on the site."
    if blocked_between(user, other):
        if has_blocked(user, other):
            return f"You have blocked {other.username}. Unblock them to write."
        return f"{other.username} is not taking messages from you."
    if thread.pk is None and not thread.listing.is_public:
        has_ordered = thread.listing.orders.filter(buyer=thread.buyer).exists()
        return "" if has_ordered else "This listing is no longer on the site."
    return ""


def checked_body(text: str, *, has_photos: bool = False) -> str:
    body = paragraphs(text)
    if not body and not has_photos:
        raise Refused("Write a message first.")
    if len(body) > MAX_LENGTH:
        raise Refused(f"The message has {len(body):,} characters; the limit is {MAX_LENGTH:,}.")
    return body


def _count_message(sender: User, *, is_new: bool) -> None:
    # The longest window first, because it names the longest wait.
    for limit, window, period in reversed(RATES):
        refusal = f"You can send {limit} messages {period}. Try again in a while."
        key = f"messages {period} user {sender.pk}"
        count_request(key=key, limit=limit, window=window, refusal=refusal)
    if is_new:
        limit = MAX_NEW_THREADS_PER_HOUR
        refusal = f"You can start {limit} conversations an hour. Try again in a while."
        key = f"threads user {sender.pk}"
        count_request(key=key, limit=limit, window=timedelta(hours=1), refusal=refusal)


def _tell(message: Message, *, has_photos: bool) -> None:
    thread, name = message.thread, message.sender.username
    # Quoted, so that nobody can pass off their words as the site's own.
    quote = "\n".join(f"> {line}" for line in message.body.splitlines())
    quote += "\n\nThe message has photos." * has_photos
    caution = caution_for(message.body)
    warning = f"Take care. {caution}\n\n" if caution else ""
    notify(
        user=message.recipient,
        kind=Kind.MESSAGES,
        subject=f"{name} wrote about “{thread.listing.title}”",
        body=f"{warning}{name} wrote:\n\n{quote}\n\nRead the conversation and reply on the site:",
        path=thread.get_absolute_url(),
        topic=_topic(thread),
    )


def _topic(thread: Thread) -> str:
    return f"thread {thread.pk}"


@transaction.atomic
def block(*, user: User, person: User) -> None:
    """Works both ways, and ends the open offers between them. An order already placed goes on."""
    if user.pk == person.pk:
        raise Refused("You cannot block yourself.")
    Block.objects.get_or_create(blocker=user, blocked=person)
    end_offers_between(one=user, other=person)


def unblock(*, user: User, person: User) -> None:
    Block.objects.filter(blocker=user, blocked=person).delete()
