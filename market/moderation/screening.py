"""Holding a listing for review before anyone sees it, and letting it go again."""

import hashlib
from collections.abc import Mapping
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from market.content.queries import site_settings
from market.listings.models import Listing
from market.moderation.models import Decision, Hold
from market.moderation.queries import moderators_of, screening_lists
from market.notices.models import Kind
from market.notices.outbox import notify
from market.safety.phrases import phrase_list

Status = Listing.Status

ESTABLISHED = (*Listing.PUBLIC, Status.EXPIRED)
"""A listing gets one of these only by passing here."""


def screen(*, seller: User, listings: Mapping[Listing, str], **kwargs: Any) -> None:
    """Receives `going_public`. A held listing that has been mended goes on its way."""
    lists = screening_lists()
    phrases = phrase_list(
        f"{lists['prohibited_goods']}\n{lists['scam_signs']}", lists["harmless_phrases"]
    )
    holds = Hold.objects.in_bulk([listing.pk for listing in listings])
    is_unknown = site_settings().holds_first_listings and not _is_known(seller, listings)
    held, mended = [], []
    for listing, was in listings.items():
        hold = holds.get(listing.pk) or Hold(listing=listing)
        is_approved = hold.approved_words == _digest(listing)
        hold.findings = [] if is_approved else phrases.find(_words_of(listing))
        hold.is_first = is_unknown and (hold.is_first or not listing.is_held)
        if hold.findings or hold.is_first:
            if not listing.is_held:
                hold.status_after, hold.held_at = listing.status, timezone.now()
                hold.is_unseen |= was == Status.DRAFT
            hold.listing = listing
            held.append(hold)
        elif listing.is_held:
            mended.append(listing)
    _hold(seller, held)
    for listing in mended:
        release(listing)


def release(listing: Listing, *, approved: bool = False) -> None:
    """Approved words are not held again, whatever else is done to their listing."""
    hold, _ = Hold.objects.get_or_create(listing=listing)
    listing.status, listing.renewed_at = hold.status_after, timezone.now()
    listing.reminded_at = None
    if hold.is_unseen:
        listing.published_at = timezone.now()
    listing.save(
        update_fields=["status", "published_at", "renewed_at", "reminded_at", "updated_at"]
    )
    hold.is_unseen = hold.is_first = False
    if approved:
        hold.approved_words = _digest(listing)
    hold.save()


def waiting_as_first(seller: User) -> QuerySet[Listing]:
    return Listing.objects.filter(seller=seller, status=Status.HELD, hold__is_first=True)


def _hold(seller: User, holds: list[Hold]) -> None:
    Hold.objects.bulk_create(
        holds,
        update_conflicts=True,
        unique_fields=["listing"],
        update_fields=["findings", "is_first", "is_unseen", "status_after", "held_at"],
    )
    if not (newly := [hold.listing for hold in holds if not hold.listing.is_held]):
        return
    Listing.objects.filter(pk__in=[listing.pk for listing in newly]).update(status=Status.HELD)
    for listing in newly:
        listing.status = Status.HELD
    for moderator in moderators_of(seller):
        notify(
            user=moderator,
            kind=Kind.MODERATION,
            subject="A listing is held for review",
            body="Nobody can see it until a moderator approves it.",
            path=reverse("moderation:queue"),
            topic="held listings",
        )


def _is_known(seller: User, listings: Mapping[Listing, str]) -> bool:
    others = Listing.objects.filter(seller=seller).exclude(pk__in=[each.pk for each in listings])
    return (
        seller.is_staff
        or any(was in ESTABLISHED for was in listings.values())
        or others.filter(status__in=ESTABLISHED).exists()
        or Decision.objects.filter(person=seller, action=Decision.Action.APPROVE).exists()
    )


def _words_of(listing: Listing) -> str:
    own = (listing.title, listing.description, listing.pickup_place)
    return "\n".join((*own, *sorted(listing.attributes.values())))


def _digest(listing: Listing) -> str:
    return hashlib.sha256(_words_of(listing).encode()).hexdigest()
