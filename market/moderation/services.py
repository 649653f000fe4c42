"""Reporting, and a moderator's acts. Each is recorded, and closes the reports that it answers."""

from datetime import timedelta
from typing import Any

from allauth.account.models import EmailAddress
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal
from django.urls import reverse
from django.utils import timezone

from market.accounts.sessions import end_sessions
from market.core.database import locked_user
from market.core.errors import Refused
from market.listings.models import Listing
from market.listings.queries import locked_listing
from market.listings.services import stamp_of
from market.moderation import screening
from market.moderation.evidence import text_of
from market.moderation.models import Ban, BannedAddress, Decision, Removal, Report
from market.moderation.queries import (
    ban_of,
    banned_addresses_of,
    may_judge,
    moderators_of,
    open_reports,
    removal_of,
)
from market.notices.models import Kind
from market.notices.outbox import notify
from market.rates.limits import count_request
from market.safety.addresses import mailbox_digest
from market.trade.queries import open_orders
from market.trade.services.closing import close_listing_trade, close_user_trade, lock_user_trade
from market.trade.services.guards import check_impartial
from market.trade.transitions import listing_status_after

Action = Decision.Action
Status = Listing.Status

MAX_REPORTS_PER_DAY = 20

person_banned = Signal()
"""Sent with `user`, inside the transaction of the ban."""


@transaction.atomic
def dismiss_reports(*, moderator: User, about: Listing | User, note: str, up_to: int) -> None:
    """`up_to` is the newest report that the moderator was shown: later ones stay open."""
    _check_moderator(moderator, about.seller_id if isinstance(about, Listing) else about.pk)
    decision = _record(moderator, Action.DISMISS, about, note)
    case = open_reports().filter(person=decision.person, listing=decision.listing, pk__lte=up_to)
    if not _answer(case, decision):
        raise Refused("Those reports have been dealt with already.")


@transaction.atomic
def approve_listing(*, moderator: User, listing: Listing, note: str, seen: str) -> None:
    """`seen` is the stamp of the listing as the moderator was shown it."""
    _check_moderator(moderator, listing.seller_id)
    seller = locked_user(listing.seller)
    lock_user_trade(seller)
    listing = locked_listing(listing.pk)
    if not listing.is_held:
        raise Refused("This listing is no longer held.")
    if set(seen.split()) != set(stamp_of(listing).split()):
        raise Refused("The seller has just changed this listing. Look it over again.")
    _record(moderator, Action.APPROVE, listing, note)
    screening.release(listing, approved=True)
    # The seller is no newcomer now, so what waited for no other reason goes too.
    others = dict.fromkeys(screening.waiting_as_first(seller), Status.HELD)
    screening.screen(seller=seller, listings=others)
    body = f"A moderator approved “{listing.title}”, and everyone can see it now."
    _tell(seller, "Your listing is published", body, listing.get_absolute_url())


@transaction.atomic
def remove_and_ban(*, moderator: User, listing: Listing, note: str) -> None:
    """The listing stays removed if the ban is lifted."""
    # The ban first: it takes the locks in their order, and its outcome tells reporters of both.
    ban_person(moderator=moderator, person=listing.seller, note=note)
    remove_listing(moderator=moderator, listing=listing, note=note)


@transaction.atomic
def remove_listing(*, moderator: User, listing: Listing, note: str) -> None:
    _check_moderator(moderator, listing.seller_id)
    seller = locked_user(listing.seller)
    removal = removal_of(listing)
    if removal and removal.decision.action == Action.REMOVE:
        raise Refused("This listing has been removed already.")
    # Removing it cancels its order, even a disputed one.
    for order in open_orders().filter(listing=listing):
        check_impartial(order, moderator)
    decision = _record(moderator, Action.REMOVE, listing, note)
    _answer(open_reports().filter(listing=listing), decision)
    if removal:
        # Hidden by a ban until now, it must stay hidden when that is lifted.
        Removal.objects.filter(pk=removal.pk).update(decision=decision)
    else:
        _hide(Listing.objects.filter(pk=listing.pk), decision)
    close_listing_trade(listing=listing)
    body = f"A moderator removed “{listing.title}”.\n\n{note}"
    _tell(seller, "Your listing was removed", body, listing.get_absolute_url())


@transaction.atomic
def restore_listing(*, moderator: User, listing: Listing, note: str) -> None:
    _check_moderator(moderator, listing.seller_id)
    seller = locked_user(listing.seller)
    if not seller.is_active:
        raise Refused("The seller is banned or has left, so the listing cannot be restored.")
    if not _unhide(Removal.objects.filter(listing=listing)):
        raise Refused("This listing is not removed.")
    _record(moderator, Action.RESTORE, listing, note)
    body = f"A moderator restored “{listing.title}”."
    _tell(seller, "Your listing is back", body, listing.get_absolute_url())


@transaction.atomic
def ban_person(*, moderator: User, person: User, note: str) -> None:
    _check_moderator(moderator, person.pk)
    person = locked_user(person)
    if person.is_staff or person.is_superuser:
        raise Refused("Staff cannot be banned. Take away their staff status in the admin first.")
    if not person.is_active:
        raise Refused("This person is banned already, or has left.")
    lock_user_trade(person)
    decision = _record(moderator, Action.BAN, person, note)
    _answer(open_reports().filter(person=person), decision)
    Ban.objects.create(person=person, decision=decision)
    _ban_addresses(person, decision)
    body = f"A moderator banned your account.\n\n{note}"
    _tell(person, "Your account was banned", body, reverse("market:help"))
    User.objects.filter(pk=person.pk).update(is_active=False)
    end_sessions(user=person)
    person_banned.send(User, user=person)
    shown_or_waiting = (*Listing.PUBLIC, Status.HELD)
    _hide(Listing.objects.filter(seller=person, status__in=shown_or_waiting), decision)
    close_user_trade(user=person)


@transaction.atomic
def unban_person(*, moderator: User, person: User, note: str) -> None:
    _check_moderator(moderator, person.pk)
    person = locked_user(person)
    ban = ban_of(person)
    freed, _ = banned_addresses_of(person).delete()
    if not (ban or freed):
        raise Refused("This person is not banned.")
    lock_user_trade(person)
    _record(moderator, Action.UNBAN, person, note)
    if ban is None:
        return  # The account is deleted, so its addresses were all that was left of the ban.
    _unhide(ban.decision.removals.all())
    ban.delete()
    person.is_active = True
    person.save(update_fields=["is_active"])
    body = "A moderator lifted the ban. You can sign in again."
    _tell(person, "Your account is open again", body, reverse("account_login"))


def refuse_banned_address(*, address: str, **kwargs: Any) -> None:
    if BannedAddress.objects.filter(digest=mailbox_digest(address)).exists():
        raise Refused("This address cannot be used here. If that is a mistake, contact us.")


def _ban_addresses(person: User, decision: Decision) -> None:
    """Not one that they only typed in, and that another account has confirmed."""
    own = EmailAddress.objects.filter(user=person).values_list("email", flat=True)
    addresses = {address.lower() for address in (person.email, *own) if address}
    others = EmailAddress.objects.filter(email__in=addresses, verified=True).exclude(user=person)
    for address in addresses.difference(others.values_list("email", flat=True)):
        decision.addresses.create(digest=mailbox_digest(address))


def _check_moderator(moderator: User, person_id: int) -> None:
    if not (moderator.is_staff and moderator.is_active and may_judge(moderator, person_id)):
        raise Refused("Only a moderator can decide that, and not about themselves.")


def _record(moderator: User, action: Action, about: Listing | User, note: str) -> Decision:
    if action in (Action.REMOVE, Action.BAN) and not note:
        raise Refused("Give a reason. It is shown to the person concerned.")
    listing, person = (about, about.seller) if isinstance(about, Listing) else (None, about)
    return Decision.objects.create(
        moderator=moderator,
        action=action,
        person=person,
        listing=listing,
        listing_title=listing.title if listing else "",
        note=note,
    )


def _answer(reports: QuerySet[Report], decision: Decision) -> int:
    for report in reports.filter(reporter__is_active=True).select_related("reporter", "person"):
        report.decision = decision
        about = f"“{report.listing_title}”" if report.listing_title else report.person.username
        body = f"Thank you for reporting {about}. {report.outcome}"
        _tell(
            report.reporter, "Your report was dealt with", body, reverse("moderation:own_reports")
        )
    return reports.update(decision=decision)


def _hide(listings: QuerySet[Listing], decision: Decision) -> None:
    statuses = listings.order_by("pk").select_for_update(no_key=True).values_list("pk", "status")
    Removal.objects.bulk_create(
        (Removal(listing_id=pk, decision=decision, status_before=was) for pk, was in statuses),
        batch_size=1000,
    )
    hidden = Listing.objects.filter(removal__decision=decision)
    hidden.update(status=Status.REMOVED, updated_at=timezone.now())


def _unhide(removals: QuerySet[Removal]) -> int:
    for removal in removals.filter(status_before=Status.RESERVED):
        # Its order has ended or moved on in the meantime.
        order = locked_listing(removal.listing_id).orders.order_by("id").last()
        removal.status_before = listing_status_after(order) if order else Status.WITHDRAWN
        removal.save(update_fields=["status_before"])
    for status in set(removals.values_list("status_before", flat=True)):
        listings = Listing.objects.filter(removal__in=removals.filter(status_before=status))
        listings.update(status=status, updated_at=timezone.now())
    return removals.delete()[0]


def _tell(user: User, subject: str, body: str, path: str) -> None:
    notify(user=user, kind=Kind.MODERATION, subject=subject, body=body, path=path)


@transaction.atomic
def file_report(*, reporter: User, about: Listing | User, reason: str, details: str = "") -> Report:
    """While a report is open, another of the same thing by the same person replaces it."""
    listing, person = (about, about.seller) if isinstance(about, Listing) else (None, about)
    if person == reporter:
        raise Refused("You cannot report yourself or your own listing.")
    # Makes one person's reports take turns, so that the limit holds.
    locked_user(reporter)

    case = open_reports().filter(person=person, listing=listing)
    own = case.filter(reporter=reporter)
    if report := (own if listing else own.filter(listing_title="")).first():
        report.reason, report.details = reason, details or report.details
        report.save(update_fields=["reason", "details"])
        return report

    refusal = f"You can send {MAX_REPORTS_PER_DAY} reports a day. Try again tomorrow."
    count_request(
        key=f"reports user {reporter.pk}",
        limit=MAX_REPORTS_PER_DAY,
        window=timedelta(days=1),
        refusal=refusal,
    )
    if not case.exists():
        _tell_moderators(person)
    return Report.objects.create(
        reporter=reporter,
        person=person,
        listing=listing,
        listing_title=listing.title if listing else "",
        listing_text=text_of(listing) if listing else "",
        reason=reason,
        details=details,
    )


def _tell_moderators(person: User) -> None:
    body = "Someone has reported a listing or a person."
    for moderator in moderators_of(person):
        _tell(moderator, "A report is waiting", body, reverse("moderation:queue"))
