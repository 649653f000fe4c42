from django.db.models import Q

from market.accounts.holdings import Holding, declare, delete, keep
from market.moderation.models import Ban, Decision, Report

REPORT = ("person__username", "listing_title", "reason", "details", "created_at")
DECISION = ("action", "listing_title", "note", "created_at")
TOLD = Q(action__in=(Decision.Action.REMOVE, Decision.Action.BAN))

declare(
    Holding(Report, "reporter", keep, "reports", REPORT),
    # A report's words could give away who sent it.
    Holding(Report, "person", keep),
    Holding(Decision, "person", keep, "moderation", DECISION, shown=TOLD),
    Holding(Decision, "moderator", keep),
    Holding(Ban, "person", delete),
)
