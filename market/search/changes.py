"""The log of the listings that were written. Triggers keep it, so any process's write counts.

SQLite drops a table's triggers when a migration rebuilds the table, and both databases refuse some
changes while a trigger depends on them. So the triggers are not part of a migration: they are
lifted before such migrations run and put back afterwards.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection, connections, transaction
from django.db.migrations import Migration

EVERYTHING = 0
"""Logged in place of an id when any listing may have changed unseen."""

_INDEXED = ("listing", "embedding", "category", "attribute")
_OUTDATE = """DELETE FROM market_embedding WHERE listing_id = old.id AND NOT EXISTS (
    SELECT 1 FROM market_listing WHERE id = old.id
    AND (title, description, status) = (old.title, old.description, old.status));"""
LOG = {
    # Not OR REPLACE, which the statement that fires the trigger could overrule.
    "sqlite": [
        "DELETE FROM market_changes WHERE id = {0};",
        "INSERT INTO market_changes (id) VALUES ({0});",
    ],
    "postgresql": [
        """INSERT INTO market_changes VALUES ({0}, pg_current_xact_id())
           ON CONFLICT (id) DO UPDATE SET writer = excluded.writer;"""
    ],
}
_EVENTS = {"insert": ("new.id", ""), "update": ("new.id", _OUTDATE), "delete": ("old.id", _OUTDATE)}

# With the names that 0.1.0 used.
LIFT = {
    "sqlite": [
        f"DROP TRIGGER IF EXISTS market_{name}_{event}"
        for name in ("search", "words")
        for event in (*_EVENTS, "log")
    ],
    "postgresql": [
        "DROP FUNCTION IF EXISTS market_keep_search, market_keep_words, market_words_of CASCADE"
    ],
}
IS_INSTALLED = {
    "sqlite": "SELECT count(*) = 3 FROM sqlite_master WHERE name LIKE 'market_search_%'",
    "postgresql": """SELECT count(*) = 2 FROM pg_trigger
        WHERE starts_with(tgname, 'market_search') AND tgrelid = 'market_listing'::regclass""",
}
INSTALL = {
    "sqlite": [
        """CREATE TABLE IF NOT EXISTS market_changes
           (number integer PRIMARY KEY AUTOINCREMENT, id integer UNIQUE)""",
        *(
            f"""CREATE TRIGGER market_search_{event} AFTER {event} ON market_listing
                BEGIN {" ".join(LOG["sqlite"]).format(pk)} {more} END"""
            for event, (pk, more) in _EVENTS.items()
        ),
    ],
    "postgresql": [
        "CREATE TABLE IF NOT EXISTS market_changes (id bigint PRIMARY KEY, writer xid8)",
        "CREATE INDEX IF NOT EXISTS market_changes_writer ON market_changes (writer)",
        # A plan made while a table is empty would scan it still when an import has filled it.
        f"""CREATE FUNCTION market_keep_search() RETURNS trigger
            LANGUAGE plpgsql SET enable_seqscan = off AS $$ BEGIN
              {LOG["postgresql"][0].format(f"coalesce(new.id, old.id, {EVERYTHING})")}
              IF old.id IS NOT NULL THEN {_OUTDATE} END IF;
              RETURN NULL;
            END $$""",
        """CREATE TRIGGER market_search AFTER INSERT OR UPDATE OR DELETE ON market_listing
           FOR EACH ROW EXECUTE FUNCTION market_keep_search()""",
        """CREATE TRIGGER market_search_truncate AFTER TRUNCATE ON market_listing
           EXECUTE FUNCTION market_keep_search()""",
    ],
}
SINCE = {
    # With one writer at a time, the numbers are in the order of the commits.
    "sqlite": """SELECT (SELECT max(number) FROM market_changes),
        (SELECT group_concat(id) FROM market_changes WHERE number > %(mark)s)""",
    # Transactions commit in any order, so the mark is a snapshot: it says which had not yet.
    # The upper bound leaves out numbers that were restored from another server.
    # Given pg_snapshot_xip, whose values it cannot see, the planner would scan a large import.
    "postgresql": """SELECT pg_current_snapshot()::text, string_agg(id::text, ',')
        FROM market_changes WHERE writer >= pg_snapshot_xmax(%(mark)s::pg_snapshot)
          AND writer < pg_snapshot_xmax(pg_current_snapshot())
        OR writer = ANY(string_to_array(split_part(%(mark)s, ':', 3), ',')::xid8[])
        OR writer = pg_current_xact_id_if_assigned()""",
}


def changed_since(mark: Any) -> tuple[Any, list[int] | None]:
    """A mark for the present, and the listings written since an earlier one. None for all."""
    with connection.cursor() as cursor:
        cursor.execute(SINCE[connection.vendor], {"mark": mark})
        now, listed = cursor.fetchone()
    ids = list(map(int, listed.split(","))) if listed else []
    return now, None if mark is None or EVERYTHING in ids else ids


def log(pk: int) -> None:
    _run(connection.alias, [statement.format(int(pk)) for statement in LOG[connection.vendor]])


def lift_triggers(*, using: str, plan: Sequence[tuple[Migration, bool]] = (), **_: Any) -> None:
    """Only where it is needed, since the whole catalog is read again afterwards."""
    steps = [step for each, _ in plan if each.app_label == "market" for step in each.operations]
    if any(step.references_model(name, "market") for step in steps for name in _INDEXED):
        _run(using, LIFT[connections[using].vendor])


def install(*, using: str, **_: Any) -> None:
    database = connections[using]
    if "market_embedding" in database.introspection.table_names():
        with database.cursor() as cursor:
            cursor.execute(IS_INSTALLED[database.vendor])
            (is_installed,) = cursor.fetchone()
        if not is_installed:
            everything = (statement.format(EVERYTHING) for statement in LOG[database.vendor])
            _run(using, [*LIFT[database.vendor], *INSTALL[database.vendor], *everything])


def _run(using: str, statements: Iterable[str]) -> None:
    with transaction.atomic(using), connections[using].cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
