"""The word index of listings for sale. Triggers keep it, so any process's write counts at once.

SQLite drops a table's triggers when a migration rebuilds the table, and both databases refuse some
changes while a trigger depends on them. So the triggers are not part of a migration: they are
lifted before migrations run and put back, with a fresh index, afterwards.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from django.db import connection, connections, transaction
from django.db.models.expressions import RawSQL

from market.search.fulltext.dialect import Dialect
from market.search.fulltext.postgresql import PostgreSQL
from market.search.fulltext.sqlite import SQLite
from market.search.words import spellings

DIALECTS: dict[str, Dialect] = {"sqlite": SQLite(), "postgresql": PostgreSQL()}


def containing(phrases: Iterable[Sequence[str]], *, titles_only: bool = False) -> set[int]:
    """The listings that hold any of the phrases, in the singular or the plural."""
    forms = [(*phrase[:-1], last) for phrase in phrases for last in spellings(phrase[-1])]
    if not forms:
        return set()
    return set(_column(*_dialect().containing(forms, titles_only)))


def known_words(words: Collection[str]) -> set[str]:
    return set(_column(*_dialect().known_words(sorted(words)))) if words else set()


def title_words_from(letter: str) -> list[str]:
    return _column(*_dialect().title_words_from(letter))


def id_list(ids: Iterable[int]) -> RawSQL:
    """For `pk__in`: one parameter, however many ids there are."""
    return RawSQL(*_dialect().id_list(list(ids)))


def lift_triggers(*, using: str, plan: Sequence[object] = (), **_: Any) -> None:
    if plan:
        _run(using, DIALECTS[connections[using].vendor].lift_triggers)


def install(*, using: str, **_: Any) -> None:
    database = connections[using]
    dialect = DIALECTS[database.vendor]
    if "market_embedding" not in database.introspection.table_names():
        return
    with database.cursor() as cursor:
        cursor.execute(dialect.is_installed)
        (is_installed,) = cursor.fetchone()
    if not is_installed:
        _run(using, [*dialect.lift_triggers, *dialect.install])


def _dialect() -> Dialect:
    return DIALECTS[connection.vendor]


def _column(sql: str, parameters: Sequence[Any]) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return [row[0] for row in cursor.fetchall()]


def _run(using: str, statements: Iterable[str]) -> None:
    with transaction.atomic(using), connections[using].cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
