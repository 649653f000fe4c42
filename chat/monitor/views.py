import hmac

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db import Error
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from chat.hosted.report import report as hosted_report
from chat.local import crashes, ipc, progress
from chat.local import tier as local
from chat.monitor import queries
from chat.monitor.periods import PERIODS, history
from chat.monitor.report import report

PLAIN = "text/plain; charset=utf-8"
UNCLEAR_PER_PAGE = 20
PRIMINGS_SHOWN = 5


@require_safe
@never_cache
@login_required
def overview(request: HttpRequest) -> HttpResponse:
    if not request.user.is_staff:
        raise Http404
    period = PERIODS.get(request.GET.get("period", ""), PERIODS["day"])
    jobs_last_ran = queries.jobs_last_ran()
    unclear = Paginator(queries.unclear_messages(), UNCLEAR_PER_PAGE)
    context = {
        **report(history(period)),
        "period": period,
        "periods": PERIODS.values(),
        "local": local.status(),
        "local_trouble": _local_trouble(),
        "local_steps": progress.lines(settings.PARLEY_DATA_DIR),
        "hosted": hosted_report(),
        "jobs_last_ran": jobs_last_ran,
        "jobs_are_running": queries.jobs_are_running(jobs_last_ran),
        "primings": queries.primings()[:PRIMINGS_SHOWN],
        "page": unclear.get_page(request.GET.get("page")),
        "log_days": settings.PARLEY_CHAT_LOG_DAYS,
    }
    return render(request, "monitor/overview.html", context)


@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    token = bearer_token(request)
    if not (request.user.is_staff if token is None else _is_right(token)):
        reason = "Send PARLEY_METRICS_TOKEN as a Bearer token, or sign in as staff."
        return HttpResponse(reason, PLAIN, 401, headers={"WWW-Authenticate": "Bearer"})
    # Imported late: a site that nobody scrapes need not hold the client in every worker.
    from chat.monitor.metrics import exposition

    try:
        return HttpResponse(exposition(), "text/plain; version=0.0.4; charset=utf-8")
    except Error:
        return HttpResponse("The database does not answer.", PLAIN, 503)


def bearer_token(request: HttpRequest) -> str | None:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def _local_trouble() -> str:
    """It may name paths, so the public status leaves it out."""
    data_dir = settings.PARLEY_DATA_DIR
    try:
        return str(ipc.status(data_dir, 1)["error"])
    except OSError:
        return crashes.explanation(data_dir)


def _is_right(token: str) -> bool:
    wanted = settings.PARLEY_METRICS_TOKEN
    return bool(wanted) and hmac.compare_digest(token.encode(errors="replace"), wanted.encode())
