from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Count, Exists, Min, OuterRef, Q, QuerySet

from market.listings.models import Listing
from market.moderation.models import Ban, Decision, Removal, Report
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
    return decisions().filter(Exists(bans) | Q(Exists(removals), action=Decision.Action.REMOVE))


def ban_of(person: User) -> Ban | None:
    return Ban.objects.filter(person=person).select_related("decision").first()


def removal_of(listing: Listing) -> Removal | None:
    return Removal.objects.filter(listing=listing).select_related("decision").first()
