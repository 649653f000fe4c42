from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from chat.monitor.models import Heartbeat, Priming, UnclearMessage

HEARTBEAT_SECONDS = 30
_LONGEST_SILENCE = timedelta(minutes=3)


def unclear_cutoff() -> datetime:
    return timezone.now() - timedelta(days=settings.PARLEY_CHAT_LOG_DAYS)


def unclear_messages() -> QuerySet[UnclearMessage]:
    """Newest first, and none past its time even if the job that deletes them is late."""
    return UnclearMessage.objects.filter(created_at__gt=unclear_cutoff()).order_by("-pk")


def primings() -> QuerySet[Priming]:
    return Priming.objects.order_by("-pk")


def jobs_last_ran() -> datetime | None:
    return Heartbeat.objects.values_list("at", flat=True).first()


def jobs_are_running(last_ran: datetime | None) -> bool:
    return last_ran is not None and timezone.now() - last_ran < _LONGEST_SILENCE
