"""The routes under /api/v1, and the errors that Django raises before or around them."""

import sys

from django.http import HttpRequest, HttpResponse
from django.views import defaults

from chat import api as chat
from market.api import catalog, checkouts, me, messages, offers, orders, selling
from market.api.base import ROOT, Api
from market.api.errors import ApiError, is_for_api
from parley.outages import outage_behind, unavailable

app_name = "api"

api = Api()
for module in (catalog, checkouts, offers, messages, orders, selling, me):
    module.routes.add_to(api.default_router)
api.add_router("", chat.router)

urlpatterns = api.patterns()


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if is_for_api(request):
        return ApiError(400, "The request is malformed, or has too many parts.").response()
    return defaults.bad_request(request, exception)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if is_for_api(request):
        return ApiError(404, f"There is no such route. {ROOT}docs lists them.").response()
    return defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    if outage := outage_behind(sys.exception()):
        return unavailable(request, outage)
    if is_for_api(request):
        return ApiError(500, "Something went wrong on the site. It has been logged.").response()
    return defaults.server_error(request)
