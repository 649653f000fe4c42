"""What the site holds about a person, as declared in the `personal_data` modules."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Model, Q, QuerySet
from django.utils.module_loading import autodiscover_modules


@dataclass(frozen=True)
class Holding:
    model: type[Model]
    whose: str
    """The lookup from a row to the user."""
    erase: Callable[[QuerySet[Any]], None]
    """What deleting the account does to the rows."""
    export: str = ""
    """The file in the archive. Holdings may share one, and without one they are not exported."""
    fields: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    """Those of `fields` that name a stored photo."""
    shown: Q | None = None
    """Limits the export to the rows that the person may read."""

    def rows_of(self, user: User) -> QuerySet[Any]:
        return self.model._base_manager.filter(**{self.whose: user.pk})


_holdings: list[Holding] = []


def declare(*holdings: Holding) -> None:
    _holdings.extend(holdings)


def all_holdings() -> list[Holding]:
    autodiscover_modules("personal_data")
    return list(_holdings)


def delete(rows: QuerySet[Any]) -> None:
    rows.delete()


def blank(*fields: str, where: Q | None = None) -> Callable[[QuerySet[Any]], None]:
    """For rows that are someone else's record too, but for the words in these fields."""

    def erase(rows: QuerySet[Any]) -> None:
        rows.filter(where or Q()).update(**dict.fromkeys(fields, ""))

    return erase


def keep(rows: QuerySet[Any]) -> None:
    """For rows that are someone else's record too. They name only the anonymous account."""
