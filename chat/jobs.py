"""The chat's background work."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from market.models import Visitor
from market.schedule import every

_AT_A_TIME = 500


@every(3600)
def forget_absent_visitors() -> None:
    """Those who never signed in, long after their session has ended, with their chat and look."""
    since = timezone.now() - timedelta(seconds=2 * settings.SESSION_COOKIE_AGE)
    absent = Visitor.objects.filter(user=None, created_at__lt=since)
    absent = absent.exclude(turns__created_at__gte=since)
    while ids := list(absent.values_list("pk", flat=True)[:_AT_A_TIME]):
        Visitor.objects.filter(pk__in=ids).delete()
