from django import template
from django.contrib.auth.models import User

from market.accounts.queries import has_blocked
from market.inbox.models import Thread
from market.inbox.queries import unread_by

register = template.Library()
register.filter(has_blocked)


@register.filter
def unread_count(user: User) -> int:
    return unread_by(user).count()


@register.filter
def other_than(thread: Thread, user: User) -> User:
    return thread.other_than(user)
