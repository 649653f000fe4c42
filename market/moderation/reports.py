"""Telling the moderators about a listing or a person."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.urls import reverse

from market.errors import Refused
from market.locks import locked_user
from market.models import Listing
from market.moderation.models import Report
from market.moderation.queries import may_judge, open_reports
from market.notices.models import Kind
from market.notices.outbox import notify
from market.pace import check_pace

MAX_REPORTS_PER_DAY = 20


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
    sent = Report.objects.filter(reporter=reporter)
    check_pace(sent, MAX_REPORTS_PER_DAY, timedelta(days=1), refusal)
    if not case.exists():
        _tell_moderators(person)
    return Report.objects.create(
        reporter=reporter,
        person=person,
        listing=listing,
        listing_title=listing.title if listing else "",
        reason=reason,
        details=details,
    )


def _tell_moderators(person: User) -> None:
    for moderator in User.objects.filter(is_staff=True, is_active=True):
        if may_judge(moderator, person.pk):
            notify(
                user=moderator,
                kind=Kind.MODERATION,
                subject="A report is waiting",
                body="Someone has reported a listing or a person.",
                path=reverse("moderation:queue"),
            )
