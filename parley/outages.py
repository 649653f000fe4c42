"""A write that fails for want of the write lock or of room: a 503 that hands the form back."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.conf import settings
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from market.api.errors import ApiError, is_for_api
from market.core import disk


@dataclass(frozen=True)
class Outage:
    title: str
    sentence: str
    seconds: int


BUSY = Outage("The site is very busy", "The site is too busy to save that. Try again shortly.", 5)
FULL = Outage(
    "The site has run out of space",
    "The site’s disk is full, so nothing can be saved until its operator makes room.",
    300,
)
# PostgreSQL's deadlock_detected, lock_not_available and disk_full.
_SQLSTATES = {"40P01": BUSY, "55P03": BUSY, "53100": FULL}


def outage_behind(error: BaseException | None) -> Outage | None:
    for cause in _chain(error):
        if outage := _SQLSTATES.get(getattr(cause, "sqlstate", "")):
            return outage
        if isinstance(cause, OSError) and cause.errno in disk.NO_ROOM:
            return FULL
        if isinstance(cause, OperationalError):
            if "database is locked" in str(cause):
                return BUSY
            if "disk is full" in str(cause):
                return FULL
            if "disk I/O error" in str(cause) and disk.is_full(settings.PARLEY_DATA_DIR):
                return FULL
    return None


def unavailable(request: HttpRequest, outage: Outage) -> HttpResponse:
    headers = {"Retry-After": str(outage.seconds), "Cache-Control": "no-store"}
    if is_for_api(request):
        return ApiError(503, outage.sentence, headers=headers).response()
    if "HX-Request" in request.headers:
        plain = "text/plain; charset=utf-8"
        return HttpResponse(outage.sentence, plain, status=503, headers=headers)
    context = {"outage": outage, "is_form": request.method == "POST", "fields": _fields(request)}
    return HttpResponse(render_to_string("503.html", context), status=503, headers=headers)


def _fields(request: HttpRequest) -> list[tuple[str, str]]:
    """None of them unless a page can hold them all. The CSRF token is the one that was sent."""
    if request.FILES or any("password" in name for name in request.POST):
        return []
    return [(name, value) for name, values in request.POST.lists() for value in values]


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
