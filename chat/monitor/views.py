import hmac

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

PLAIN = "text/plain; charset=utf-8"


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


def _is_right(token: str) -> bool:
    wanted = settings.PARLEY_METRICS_TOKEN
    return bool(wanted) and hmac.compare_digest(token.encode(errors="replace"), wanted.encode())
