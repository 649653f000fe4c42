"""The service's state, kept in the database so that workers share it and restarts keep it."""

import logging
from collections.abc import Iterable
from datetime import datetime, timedelta

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from chat.hosted.failures import BRIEF, Failure
from chat.hosted.models import ServiceState
from chat.hosted.service import Service

logger = logging.getLogger(__name__)

FAILURES_BEFORE_PARKING = 3
LONGEST_BACK_OFF = timedelta(minutes=10)
REFUSAL_KEPT = timedelta(days=1)
"""Behind a router, the next model may accept what this one refused."""


def state_of(service: Service) -> ServiceState:
    return _row(service).first() or ServiceState(fingerprint=service.fingerprint)


def parked_until(state: ServiceState) -> datetime | None:
    until = state.parked_until
    return until if until and until > timezone.now() else None


def refused_features(state: ServiceState) -> set[str]:
    now = timezone.now().timestamp()
    return {feature for feature, until in state.refused.items() if until > now}


def record_failure(*, service: Service, failure: Failure, now: datetime) -> None:
    """`now` is the moment from which the failure's wait was worked out."""
    reason = failure.reason.replace(service.key, "[key]")[:400]
    if not failure.counts:
        logger.info("The hosted model did not answer: %s", reason)
        return
    ServiceState.objects.get_or_create(fingerprint=service.fingerprint)
    _row(service).update(failures=F("failures") + 1)
    wait = failure.wait or _back_off(state_of(service).failures)
    if wait is None:
        logger.warning("The hosted model did not answer: %s", reason)
        return
    until = now + wait
    # Calls in flight fail in any order, and a brief park must not cut a long one short.
    sooner = _row(service).filter(Q(parked_until=None) | Q(parked_until__lt=until))
    if sooner.update(parked_until=until, reason=reason):
        level = logging.ERROR if failure.alert else logging.WARNING
        moment = until.isoformat(timespec="seconds")
        logger.log(level, "The hosted model is parked until %s: %s", moment, reason)


def record_success(*, service: Service, before: ServiceState, refused: Iterable[str]) -> None:
    """Writes only when there is news. It never un-parks: a later call may have hit the quota."""
    if before.failures:
        _row(service).update(failures=0)
    if learnt := sorted(set(refused) - refused_features(before)):
        until = (timezone.now() + REFUSAL_KEPT).timestamp()
        ServiceState.objects.get_or_create(fingerprint=service.fingerprint)
        _row(service).update(refused=before.refused | dict.fromkeys(learnt, until))
        logger.info("The hosted service refuses %s, so calls go without.", ", ".join(learnt))


def resume(*, service: Service) -> None:
    _row(service).delete()


def _row(service: Service) -> QuerySet[ServiceState]:
    return ServiceState.objects.filter(fingerprint=service.fingerprint)


def _back_off(failures: int) -> timedelta | None:
    if failures < FAILURES_BEFORE_PARKING:
        return None
    return min(BRIEF * (1 << min(failures - FAILURES_BEFORE_PARKING, 10)), LONGEST_BACK_OFF)
