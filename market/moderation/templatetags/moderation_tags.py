from django import template
from django.contrib.auth.models import User

from market.moderation import queries

register = template.Library()
register.simple_tag(queries.ban_of)
register.simple_tag(queries.removal_of)


@register.simple_tag
def waiting_cases(moderator: User) -> int:
    return queries.queue_for(moderator).count() + queries.disputes_for(moderator)
