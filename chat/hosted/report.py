"""The hosted tier's state, for operators. It reads only the database, and holds no key."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from django.conf import settings

from chat.hosted import parking, spending
from chat.hosted.config import configured_services
from chat.hosted.models import Quota


@dataclass(frozen=True)
class ModelReport:
    name: str
    state: Literal["ready", "parked", "probing"]
    """`probing`: its park is over, and it gets one message at a time until it answers one."""
    until: datetime | None
    reason: str
    alert: bool
    """Only the operator can put it right."""
    calls_today: int


@dataclass(frozen=True)
class Report:
    state: Literal["off", "ready", "parked"]
    """`parked` when every model is, or the budget is spent."""
    until: datetime | None
    reason: str
    models: tuple[ModelReport, ...]
    calls_today: int
    budget: int
    """0 is no limit, as for `share`."""
    budget_resets_at: datetime
    share: int
    quota: Quota | None


def report() -> Report:
    services = configured_services()
    budget, reset = settings.PARLEY_HOSTED_BUDGET, spending.next_reset()
    if not services:
        reason = "PARLEY_HOSTED_KEY is not set"
        return Report("off", None, reason, (), 0, budget, reset, spending.share(), None)
    calls = spending.calls_today([spending.SITE, *map(spending.model_key, services)])
    models = tuple(
        _model(parking.standing_of(service), calls[spending.model_key(service)])
        for service in services
    )
    until, reason = None, ""
    if all(model.until for model in models):
        until, reason = min((model.until, model.reason) for model in models if model.until)
    if 0 < budget <= calls[spending.SITE] and (until is None or until < reset):
        until, reason = reset, "today's PARLEY_HOSTED_BUDGET is spent"
    todays = Quota.objects.filter(checked_at__gte=reset - timedelta(days=1))
    return Report(
        state="parked" if until else "ready",
        until=until,
        reason=reason,
        models=models,
        calls_today=calls[spending.SITE],
        budget=budget,
        budget_resets_at=reset,
        share=spending.share(),
        quota=todays.filter(pk=services[0].fingerprint("account")).first(),
    )


def _model(standing: parking.Standing, calls: int) -> ModelReport:
    name, park, until = standing.service.model, standing.park, standing.parked_until
    if park is None:
        return ModelReport(name, "ready", None, "", False, calls)
    return ModelReport(
        name, "parked" if until else "probing", until, park.reason, park.alert, calls
    )
