"""What a load balancer and Prometheus ask. They call by IP address, with no session."""

import logging
from collections.abc import Callable
from functools import cache

from django.conf import settings
from django.db import Error, connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from chat.hosted import tier as hosted
from chat.local import tier as local
from chat.monitor import views
from market import search
from market.core import disk

logger = logging.getLogger(__name__)
MODEL_SECONDS = 0.3
"""A hung model process must not keep the answer past a balancer's timeout, often 1 s."""
Handler = Callable[[HttpRequest], HttpResponseBase]


def answer_probes(get_response: Handler) -> Handler:
    """Goes first in MIDDLEWARE, before the host check: no answer here uses the host's name."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        match request.path_info.removesuffix("/"):
            case "/healthz":
                return health(request)
            case "/readyz":
                return readiness(request)
            case "/metrics" if views.bearer_token(request) is not None:
                return views.metrics(request)
        return get_response(request)

    return middleware


@require_safe
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"alive": True})


@require_safe
@never_cache
def readiness(request: HttpRequest) -> HttpResponse:
    """The models are only reported: without them the site still sells, and the chat searches."""
    if disk.is_full(settings.PARLEY_DATA_DIR):
        return _not_ready(database="unknown", migrations="unknown", disk="full")
    try:
        if pending_migrations():
            return _not_ready(database="ok", migrations="pending")
        if search.is_loading():
            return _not_ready(database="ok", migrations="ok", search="loading")
        tiers = {"local": local.status(MODEL_SECONDS)["state"], "hosted": hosted.status()["state"]}
    except Error as error:
        logger.error("Not ready: the database failed: %s", str(error).partition("\n")[0])
        return _not_ready(database="error", migrations="unknown")
    return JsonResponse({"ready": True, "database": "ok", "migrations": "ok", **tiers})


def pending_migrations() -> set[tuple[str, str]]:
    """Ones that only the database knows do not count: old hosts serve on during an upgrade."""
    return _migrations_in_code() - set(MigrationRecorder(connection).applied_migrations())


@cache
def _migrations_in_code() -> set[tuple[str, str]]:
    return set(MigrationLoader(None).graph.nodes)


def _not_ready(**parts: str) -> HttpResponse:
    return JsonResponse({"ready": False, **parts}, status=503)
