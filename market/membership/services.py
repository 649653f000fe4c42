"""Joining by an e-mail domain is asking for an invitation, so every account is a member's."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.crypto import salted_hmac

from market.contact.services import send_enquiry
from market.content.models import Page
from market.content.queries import site_name
from market.core.errors import AlreadyDone, Refused
from market.core.permissions import check_actor
from market.membership.models import Consent, Invitation, Terms
from market.membership.queries import admits_address, digest_of
from market.notices.outbox import post
from market.rates.limits import count_request

REQUESTS_PER_HOUR = 60
"""From one network address, which a whole office may share."""
MAILS_PER_HOUR = 3
REQUESTED_LIFE = timedelta(days=3)
SPENT = "This invitation has expired, or has been used already."
_PASS_IT_ON = (
    "This person asks to join. The site has no mail server, so send them their link, which is "
    "under Invitations in the admin."
)


@transaction.atomic
def invite(*, actor: User, invitation: Invitation, origin: str) -> None:
    """Stores a new invitation. `origin` is the start of its link."""
    check_actor(actor, permission="membership.add_invitation")
    invitation.save()
    if invitation.email:
        _mail(invitation, origin)


@transaction.atomic
def request_invitation(*, email: str, address: str, origin: str) -> None:
    """Acts alike whether or not an account has the address, so it tells nobody who is a member."""
    if not admits_address(email):
        raise Refused("This address cannot join by itself. Use another, or ask for an invitation.")
    email, hour = email.lower(), timedelta(hours=1)
    refusal = "Too many links have been asked for. Look in your mail, or try again in an hour."
    count_request(key=f"join {address}", limit=REQUESTS_PER_HOUR, window=hour, refusal=refusal)
    mailbox = salted_hmac("join", email).hexdigest()
    count_request(key=f"join {mailbox}", limit=MAILS_PER_HOUR, window=hour, refusal=refusal)
    # The same link again, so that it does not matter which of the mails they open.
    earlier = Invitation.objects.filter(email=email, was_requested=True).first()
    invitation = earlier or Invitation(email=email, was_requested=True)
    invitation.expires_at = timezone.now() + REQUESTED_LIFE
    invitation.save()
    _mail(invitation, origin)
    if not settings.EMAIL_HOST:
        with suppress(AlreadyDone):
            send_enquiry(sender=None, address=address, email=email, body=_PASS_IT_ON)


def use_invitation(*, invitation: Invitation) -> None:
    """Call it in the transaction that makes the account."""
    own = Invitation.objects.filter(pk=invitation.pk)
    if not own.filter(uses_left__gt=0).update(uses_left=F("uses_left") - 1):
        raise Refused(SPENT)
    own.filter(uses_left=0).delete()


def record_consent(*, user: User, pages: Iterable[Page]) -> None:
    for page in pages:
        text = {"title": page.title, "body": page.body}
        terms, _ = Terms.objects.get_or_create(digest=digest_of([page]), defaults=text)
        Consent.objects.create(user=user, terms=terms)


def forget_expired_invitations() -> None:
    Invitation.objects.filter(expires_at__lte=timezone.now()).delete()


def _mail(invitation: Invitation, origin: str) -> None:
    name = site_name()
    context = {"invitation": invitation, "origin": origin, "site_name": name}
    body = render_to_string("membership/invitation.txt", context)
    post(address=invitation.email, subject=f"[{name}] Your invitation", body=body)
