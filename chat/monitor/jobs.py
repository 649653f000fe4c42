from django.utils import timezone

from chat.monitor.models import Count, Heartbeat, Priming, UnclearMessage
from chat.monitor.periods import KEPT
from chat.monitor.queries import HEARTBEAT_SECONDS, unclear_cutoff
from market.core.schedule import every

MOST_UNCLEAR_MESSAGES = 1000
MOST_PRIMINGS = 100


@every(HEARTBEAT_SECONDS)
def beat() -> None:
    Heartbeat.objects.bulk_create(
        [Heartbeat(pk=1, at=timezone.now())],
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=["at"],
    )


@every(300)
def prune() -> None:
    now = timezone.now()
    for span, kept in KEPT.items():
        Count.objects.filter(span=span, start__lt=int((now - kept).timestamp())).delete()
    UnclearMessage.objects.filter(created_at__lte=unclear_cutoff()).delete()
    for model, most in ((UnclearMessage, MOST_UNCLEAR_MESSAGES), (Priming, MOST_PRIMINGS)):
        for first_extra in model.objects.order_by("-pk").values_list("pk", flat=True)[most:][:1]:
            model.objects.filter(pk__lte=first_extra).delete()
