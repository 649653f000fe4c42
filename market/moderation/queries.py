from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Count, Exists, Min, OuterRef, Q, QuerySet

from market.listings.models import Listing
from market.moderation.models import (
    Ban,
    BannedAddress,
    Decision,
    Hold,
    Removal,
    Report,
    ScreeningLists,
)
from market.trade.queries import disputes_of_others


@dataclass(frozen=True)
class Case:
    """The open reports about one listing or one person, oldest first."""

    reports: list[Report]

    @property
    def first(self) -> Report:
        return self.reports[0]

    @property
    def reasons(self) -> list[str]:
        return list(dict.fromkeys(report.get_reason_display() for report in self.reports))


def may_judge(moderator: User, person_id: int) -> bool:
    """A superuser may be the only staff that there is."""
    return moderator.is_superuser or moderator.pk != person_id


def moderators_of(person: User) -> list[User]:
    staff = User.objects.filter(is_staff=True, is_active=True)
    return [moderator for moderator in staff if may_judge(moderator, person.pk)]


@cache
def shipped_lists() -> dict[str, str]:
    folder = files("market.moderation") / "lists"
    names = ("prohibited_goods", "scam_signs", "harmless_phrases")
    return {name: (folder / f"{name}.txt").read_text("utf-8").strip() for name in names}


def screening_lists() -> dict[str, str]:
    own = ScreeningLists.objects.values(*shipped_lists()).first() or {}
    return shipped_lists() | {name: text for name, text in own.items() if text is not None}


def holds_for(moderator: User) -> QuerySet[Hold]:
    """Those that have waited longest first."""
    holds = Hold.objects.filter(listing__status=Listing.Status.HELD).order_by("held_at", "pk")
    holds = holds.select_related("listing__seller").prefetch_related("listing__photos")
    return holds if moderator.is_superuser else holds.exclude(listing__seller=moderator)


def hold_reasons(listing: Listing) -> list[str]:
    hold = Hold.objects.filter(listing=listing).first() if listing.is_held else None
    return hold.reasons if hold else []


def all_reports() -> QuerySet[Report]:
    return Report.objects.select_related("reporter", "person", "listing", "decision").order_by(
        "-id"
    )


def open_reports() -> QuerySet[Report]:
    return Report.objects.filter(decision=None)


def queue_for(moderator: User) -> QuerySet[Report, Any]:
    """One row a case: those most reported first, then those that have waited longest."""
    reports = open_reports() if moderator.is_superuser else open_reports().exclude(person=moderator)
    cases = reports.values("person", "listing").annotate(count=Count("id"), oldest=Min("id"))
    return cases.order_by("-count", "oldest")


def cases_of(rows: Iterable[Mapping[str, Any]]) -> list[Case]:
    keys = [(row["person"], row["listing"]) for row in rows]
    wanted = Q(pk__in=[])
    for person, listing in keys:
        wanted |= Q(person=person, listing=listing)
    reports = open_reports().filter(wanted).select_related("person", "listing").order_by("id")
    grouped = defaultdict(list)
    for report in reports.prefetch_related("listing__photos"):
        grouped[report.person_id, report.listing_id].append(report)
    return [Case(grouped[key]) for key in keys if key in grouped]


def disputes_for(moderator: User) -> int:
    """How many wait for a decision that they may take."""
    count = disputes_of_others(moderator).count()
    return count if count and moderator.has_perm("trade.change_order") else 0


def decisions() -> QuerySet[Decision]:
    return Decision.objects.select_related("moderator", "person").order_by("-id")


def decisions_in_force() -> QuerySet[Decision]:
    bans = Ban.objects.filter(decision=OuterRef("pk"))
    removals = Removal.objects.filter(decision=OuterRef("pk"))
    addresses = BannedAddress.objects.filter(decision=OuterRef("pk"))
    removed = Q(Exists(removals), action=Decision.Action.REMOVE)
    return decisions().filter(Exists(bans) | Exists(addresses) | removed)


def ban_of(person: User) -> Ban | None:
    return Ban.objects.filter(person=person).select_related("decision").first()


def banned_addresses_of(person: User) -> QuerySet[BannedAddress]:
    return BannedAddress.objects.filter(decision__person=person)


def removal_of(listing: Listing) -> Removal | None:
    return Removal.objects.filter(listing=listing).select_related("decision").first()
