from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from chat.core.openai_client import NoResponse, count, dig
from chat.hosted.calls import endpoint_of
from chat.hosted.config import configured_services
from chat.hosted.models import Quota, Tally
from market.core.schedule import every


@every(60 * 60)
def forget_old_tallies() -> None:
    # An hour late, because a call may be being counted across midnight.
    Tally.objects.filter(day__lt=(timezone.now() - timedelta(hours=1)).date()).delete()


@every(5 * 60)
def read_quota() -> None:
    """Other stores may share the account. It is only shown: a 429 alone parks a model."""
    service = next((each for each in configured_services() if each.is_free), None)
    if service is None:
        return
    try:
        response = endpoint_of(service).get(f"{service.url}/key", settings.PARLEY_HOSTED_TIMEOUT)
    except NoResponse:
        return
    daily = dig(response.body, "data", "free_model_daily_requests")
    counts = {name: count(dig(daily, name)) for name in ("used", "limit", "remaining")}
    if None not in counts.values():
        Quota.objects.update_or_create(
            pk=service.fingerprint("account"), defaults={**counts, "checked_at": timezone.now()}
        )
