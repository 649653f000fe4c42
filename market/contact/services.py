"""An enquiry is a row that staff read on the site, so it reaches them with or without mail."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from market.contact.models import Enquiry
from market.contact.queries import waiting_enquiries
from market.core.errors import AlreadyDone, Refused
from market.notices.models import Kind
from market.notices.outbox import notify
from market.rates.limits import count_request

PER_HOUR = 5
SIGNED_OUT_PER_HOUR = 100
DONE_KEPT = timedelta(days=90)


@transaction.atomic
def send_enquiry(*, sender: User | None, address: str, email: str, body: str) -> Enquiry:
    """`address` is the network address that it came from."""
    if waiting_enquiries().filter(sender=sender, email=email, body=body).exists():
        raise AlreadyDone("You have sent this message already.")
    hour = timedelta(hours=1)
    count_request(
        key=f"contact user {sender.pk}" if sender else f"contact {address}",
        limit=PER_HOUR,
        window=hour,
        refusal=f"You can send {PER_HOUR} messages an hour. Try again later.",
    )
    if sender is None:
        # Addresses are cheap, so those who are signed out also share one allowance.
        refusal = "We are getting too many messages. Sign in, or try again in an hour."
        count_request(key="contact", limit=SIGNED_OUT_PER_HOUR, window=hour, refusal=refusal)
    enquiry = Enquiry.objects.create(sender=sender, email=email, body=body)
    for member_of_staff in User.objects.filter(is_staff=True, is_active=True):
        # Without its words, which would outlive the sender's account in the outbox.
        notify(
            user=member_of_staff,
            kind=Kind.MODERATION,
            subject="Someone has written to the site",
            body="A message from the contact form is waiting for an answer.",
            path=reverse("contact:waiting"),
            topic="contact",
        )
    return enquiry


def mark_enquiry(*, actor: User, enquiry: Enquiry, done: bool) -> None:
    if not actor.is_staff:
        raise Refused("You are not allowed to do that.")
    Enquiry.objects.filter(pk=enquiry.pk).update(done_at=timezone.now() if done else None)


def forget_old_enquiries() -> None:
    Enquiry.objects.filter(done_at__lt=timezone.now() - DONE_KEPT).delete()
