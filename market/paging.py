"""A long list, a page at a time. `market/_paging.html` has the links."""

from collections.abc import Sequence
from typing import Any, TypeVar

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

Row = TypeVar("Row")


def page_of(
    request: HttpRequest,
    rows: QuerySet[Any, Row] | Sequence[Row],
    size: int = 25,
    *,
    parameter: str = "page",
) -> Page[Row]:
    """The page that the address names, or the nearest that there is."""
    return Paginator(rows, size).get_page(request.GET.get(parameter))
