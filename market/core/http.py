"""What views have in common: who is asking, paging, and addresses."""

from collections.abc import Sequence
from typing import Any, TypeVar

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_http_methods

Row = TypeVar("Row")
require_form_methods = require_http_methods(["GET", "HEAD", "POST"])
"""For a page that shows a form and takes it."""


def page_of(
    request: HttpRequest,
    rows: QuerySet[Any, Row] | Sequence[Row],
    size: int = 25,
    *,
    parameter: str = "page",
) -> Page[Row]:
    """The page that the address names, or the nearest. `market/_paging.html` has the links."""
    return Paginator(rows, size).get_page(request.GET.get(parameter))


def absolute_url(request: HttpRequest, path: str) -> str:
    """For an address that is read away from the page that it is on."""
    origin = settings.PARLEY_PUBLIC_URL or f"{request.scheme}://{request.get_host()}"
    return f"{origin}{path}"


def go_back(request: HttpRequest, otherwise: str) -> HttpResponse:
    """To the page that the form names as `next`, if that is a path on this site."""
    path = request.POST.get("next", "")
    is_ours = path.startswith("/") and url_has_allowed_host_and_scheme(path, allowed_hosts=None)
    return redirect(path if is_ours and path.isprintable() else otherwise)


def signed_in_user(request: HttpRequest) -> User:
    if not request.user.is_authenticated:
        raise PermissionDenied
    return request.user


def signed_in_staff(request: HttpRequest) -> User:
    """To anyone else, the page does not exist."""
    if not (user := signed_in_user(request)).is_staff:
        raise Http404
    return user


def visiting_user(request: HttpRequest) -> User | None:
    return request.user if request.user.is_authenticated else None
