from django import template
from django.contrib.auth.models import User

from market.moderation import evidence, queries
from market.moderation.models import Report

register = template.Library()
register.simple_tag(queries.ban_of)
register.simple_tag(queries.removal_of)
register.simple_tag(queries.hold_reasons)


@register.simple_tag
def waiting_cases(moderator: User) -> int:
    cases = queries.queue_for(moderator).count() + queries.holds_for(moderator).count()
    return cases + queries.disputes_for(moderator)


@register.simple_tag
def edits_since(report: Report) -> list[evidence.Piece]:
    """Empty if its listing reads as it did, or is deleted."""
    if not (report.listing and report.listing_text):
        return []
    now = evidence.text_of(report.listing)
    return [] if now == report.listing_text else evidence.edits(report.listing_text, now)
