"""The chat panel's requests. Each answers htmx with a fragment, and a plain form with a page."""

import json

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from chat import limits
from chat.router import model_notice
from chat.service import Caller, clear_chat, handle_button, handle_chat
from chat.transcript import entries
from market.accounts.visitors import current_visitor, existing_visitor
from market.core.errors import Refused, TooFast
from market.core.forms import ids_in


@require_POST
def say(request: HttpRequest) -> HttpResponse:
    viewing = next(iter(ids_in(request.POST, "viewing")), None)
    caller, page = Caller.of(request), request.POST.get("page", "")
    try:
        limits.count_address(caller.address)
        visitor = current_visitor(request)
        if button := request.POST.get("button"):
            outcome = handle_button(visitor=visitor, button=button, page=page)
        else:
            message = request.POST.get("message", "")
            outcome = handle_chat(
                visitor=visitor,
                message=message,
                viewing=viewing,
                page=page,
                caller=caller,
            )
    except Refused as refusal:
        if not _is_htmx(request):
            messages.error(request, str(refusal))
            return _back(request)
        response = HttpResponse(str(refusal), "text/plain; charset=utf-8", 400)
        if isinstance(refusal, TooFast):
            response.status_code, response["Retry-After"] = 429, refusal.seconds
        return response
    if not _is_htmx(request):
        return redirect(outcome.go_to) if outcome.go_to else _back(request)
    context = {
        "entry": entries([outcome.turn])[0],
        "go_to": outcome.go_to,
        "filled": json.dumps(outcome.filled),
    }
    return render(request, "chat/reply.html", context)


@require_POST
def clear(request: HttpRequest) -> HttpResponse:
    if visitor := existing_visitor(request):
        clear_chat(visitor=visitor)
    return HttpResponse() if _is_htmx(request) else _back(request)


@require_safe
@never_cache
def notice(request: HttpRequest) -> HttpResponse:
    return render(request, "chat/_notice.html", {"notice": model_notice()})


def _is_htmx(request: HttpRequest) -> bool:
    return bool(getattr(request, "htmx", False))


def _back(request: HttpRequest) -> HttpResponse:
    page = request.headers.get("Referer", "")
    return redirect(page if url_has_allowed_host_and_scheme(page, {request.get_host()}) else "/")
