from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.utils.cache import patch_cache_control
from django.views.decorators.http import require_POST, require_safe

from market.accounts.visitors import existing_visitor
from market.core.http import go_back
from market.look.services import redo_look, reset_look, undo_look
from market.look.stylesheet import stylesheet_for

ONE_YEAR = 365 * 24 * 60 * 60


@require_safe
def stylesheet(request: HttpRequest) -> HttpResponse:
    try:
        css = stylesheet_for({name: request.GET.get(name, "") for name in request.GET})
    except ValueError as error:
        return HttpResponseBadRequest(str(error), content_type="text/plain")
    response = HttpResponse(css, content_type="text/css")
    # The server error's page names no version, so an upgrade can change what its address gives.
    if "v" in request.GET:
        patch_cache_control(response, public=True, max_age=ONE_YEAR, immutable=True)
    return response


@require_POST
def undo(request: HttpRequest) -> HttpResponse:
    if visitor := existing_visitor(request):
        undo_look(visitor=visitor)
    return go_back(request, "market:home")


@require_POST
def redo(request: HttpRequest) -> HttpResponse:
    if visitor := existing_visitor(request):
        redo_look(visitor=visitor)
    return go_back(request, "market:home")


@require_POST
def reset(request: HttpRequest) -> HttpResponse:
    if visitor := existing_visitor(request):
        reset_look(visitor=visitor)
    return go_back(request, "market:home")
