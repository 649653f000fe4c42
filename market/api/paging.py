"""Lists come in pages. A cursor names the last row sent, so new rows shift nothing."""

import re
from collections.abc import Callable
from typing import Any, Generic, Self, TypeVar

from django.db.models import QuerySet
from pydantic import BaseModel

from market.api.errors import ApiError, bad_parameter
from market.api.fields import about

DEFAULT_LIMIT = 20
MAX_LIMIT = 200

Row = TypeVar("Row")


class Paging(BaseModel):
    limit: int = about("How many to give at once.", default=DEFAULT_LIMIT, ge=1, le=MAX_LIMIT)
    cursor: str | None = about("The `next` of the page before.", default=None)


class Page(BaseModel, Generic[Row]):
    count: int = about("How many there are on all pages together.")
    results: list[Row]
    next: str | None = about("The `cursor` of the next page. Null on the last.")

    @classmethod
    def newest_first(
        cls, rows: QuerySet[Any], paging: Paging, show: Callable[[Any], Row], by: str = "pk"
    ) -> Self:
        left = rows.order_by(f"-{by}")
        if paging.cursor:
            if not re.fullmatch("[0-9]{1,18}", paging.cursor):
                raise bad_cursor()
            left = left.filter(**{f"{by}__lt": int(paging.cursor)})
        found = list(left[: paging.limit + 1])
        shown = found[: paging.limit]
        return cls(
            count=rows.count(),
            results=[show(row) for row in shown],
            next=str(getattr(shown[-1], by)) if len(found) > len(shown) else None,
        )


def bad_cursor() -> ApiError:
    return bad_parameter("cursor", 'It must be the "next" value of an earlier reply.')
