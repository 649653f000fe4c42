"""Which models may be called. It is in the database, so workers share it and restarts keep it."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from chat.hosted.config import Service
from chat.hosted.failures import BRIEF, Failure
from chat.hosted.models import ServiceState

logger = logging.getLogger(__name__)

FAILURES_BEFORE_PARKING = 3
LONGEST_BACK_OFF = timedelta(minutes=10)
PROBE_MARGIN = timedelta(seconds=5)
REFUSAL_KEPT = timedelta(days=1)
"""Behind a router, the next model may accept what this one refused."""


@dataclass(frozen=True)
class Standing:
    """A model's state at one moment."""

    service: Service
    states: tuple[ServiceState, ...]
    """The account's, the group's and the model's own."""

    @property
    def own(self) -> ServiceState:
        return self.states[-1]

    @property
    def park(self) -> ServiceState | None:
        """The park that ends last. It may be over, and waiting for a probe."""
        parks = {state.parked_until: state for state in self.states if state.parked_until}
        return parks[max(parks)] if parks else None

    @property
    def parked_until(self) -> datetime | None:
        until = self.park.parked_until if self.park else None
        return until if until and until > timezone.now() else None

    @property
    def refused(self) -> set[str]:
        now = timezone.now().timestamp()
        return {feature for feature, until in self.own.refused.items() if until > now}


def standing_of(service: Service) -> Standing:
    keys = [service.fingerprint(scope) for scope in service.scopes]
    stored = ServiceState.objects.in_bulk(keys)
    return Standing(service, tuple(stored.get(key) or ServiceState(pk=key) for key in keys))


@contextmanager
def turn(*, standing: Standing, seconds: float) -> Iterator[bool]:
    """Whether the model may be called now. After a park, only one message at a time may."""
    if standing.parked_until:
        yield False
        return
    now = timezone.now()
    until = now + timedelta(seconds=seconds) + PROBE_MARGIN
    unclaimed = Q(probing_until=None) | Q(probing_until__lte=now)
    due = [state for state in standing.states if state.parked_until]
    claimed = []
    try:
        for state in due:
            if not _same_park(state).filter(unclaimed).update(probing_until=until):
                break
            claimed.append(state.pk)
        yield len(claimed) == len(due)
    finally:
        ServiceState.objects.filter(pk__in=claimed, probing_until=until).update(probing_until=None)


def record_failure(*, service: Service, failure: Failure, now: datetime) -> None:
    """`now` is the moment from which the failure's wait was worked out."""
    if not failure.counts:
        logger.info("The hosted model %s did not answer: %s", service.model, failure.reason)
        return
    with transaction.atomic():
        rows = ServiceState.objects.select_for_update()
        state, _ = rows.get_or_create(pk=service.fingerprint(failure.scope))
        # Calls in flight fail together and in any order. They are one failure, not a reason to
        # back off further, and a brief park must not cut a long one short.
        parked_until = max(state.parked_until or now, now)
        if parked_until == now:
            state.failures += 1
        elif failure.wait is None:
            return
        wait = failure.wait or _back_off(state.failures)
        until = now + wait if wait and now + wait > parked_until else None
        if until:
            state.parked_until, state.reason, state.alert = until, failure.reason, failure.alert
        state.save()
    if until:
        level = logging.ERROR if failure.alert else logging.WARNING
        moment = until.isoformat(timespec="seconds")
        text = "The hosted model %s is parked until %s: %s"
        logger.log(level, text, service.model, moment, failure.reason)
    elif wait is None:
        logger.warning("The hosted model %s did not answer: %s", service.model, failure.reason)


def record_success(*, before: Standing, refused: Iterable[str]) -> None:
    """Writes only when there is news. A park that began during the call stays."""
    model = before.service.model
    for state in before.states:
        if state.parked_until or state.failures:
            mended = _same_park(state).update(parked_until=None, failures=0, reason="", alert=False)
            if mended and state.parked_until:
                logger.info("The hosted model %s answers again.", model)
    if learnt := sorted(set(refused) - before.refused):
        until = (timezone.now() + REFUSAL_KEPT).timestamp()
        features = before.own.refused | dict.fromkeys(learnt, until)
        ServiceState.objects.update_or_create(pk=before.own.pk, defaults={"refused": features})
        logger.info("%s refuses %s, so calls go without.", model, ", ".join(learnt))


def resume(*, services: Sequence[Service]) -> None:
    keys = [service.fingerprint(scope) for service in services for scope in service.scopes]
    ServiceState.objects.filter(pk__in=keys).delete()


def _same_park(state: ServiceState) -> QuerySet[ServiceState]:
    return ServiceState.objects.filter(pk=state.pk, parked_until=state.parked_until)


def _back_off(failures: int) -> timedelta | None:
    if failures < FAILURES_BEFORE_PARKING:
        return None
    return min(BRIEF * (1 << min(failures - FAILURES_BEFORE_PARKING, 10)), LONGEST_BACK_OFF)
