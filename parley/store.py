"""Brings the store into being: its schema, and the demo catalog if it is new."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from filelock import FileLock

from market.listings.models import Listing
from parley.environment import SettingError
from parley.models import Opening

ADVISORY_LOCK = int.from_bytes(b"parley")


def migrate() -> None:
    with lock():
        executor = MigrationExecutor(connection)
        applied = set(map(".".join, executor.loader.applied_migrations))
        if unknown := applied - known_migrations():
            raise SettingError(
                f"The store is from a newer Parley, with {min(unknown)!r}:"
                " upgrade, or restore a backup that this version made."
            )
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            _require_unicode()
            doing = "Upgrading" if applied else "Setting up"
            print(f"{doing} the database {connection.settings_dict['NAME']}.", file=sys.stderr)
            call_command("migrate", interactive=False, verbosity=0)


def known_migrations() -> set[str]:
    """Each as `app.name`, with those that were squashed: a store still records them."""
    on_disk = MigrationLoader(None).disk_migrations
    replaced = (key for migration in on_disk.values() for key in migration.replaces)
    return set(map(".".join, (*on_disk, *replaced)))


def open_store(*, demo: bool) -> None:
    """A store is new until it is first served or imported into, or holds a listing."""
    if Opening.objects.exists():
        return
    # One transaction, so that an interrupted demo leaves the store new.
    with lock(), transaction.atomic():
        if demo and not Opening.objects.exists() and not Listing.objects.exists():
            print("Loading the demo catalog.", file=sys.stderr)
            call_command("load_demo", stdout=sys.stderr)
        Opening.objects.get_or_create(pk=1)


def connect() -> None:
    try:
        connection.introspection.table_names()
    except DatabaseError as error:
        name = connection.settings_dict["NAME"]
        reason = str(error).strip().partition("\n")[0].rstrip(".")
        raise SettingError(f"Cannot open the database {name}: {reason}.") from error


@contextmanager
def lock() -> Iterator[None]:
    """Lets one process at a time set the store up, of all the hosts that share its database."""
    with FileLock(settings.PARLEY_DATA_DIR / "store.lock"), ExitStack() as held:
        connect()
        if connection.vendor == "postgresql":
            cursor = held.enter_context(connection.cursor())
            cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
            held.callback(cursor.execute, "SELECT pg_advisory_unlock(%s)", [ADVISORY_LOCK])
        yield


def _require_unicode() -> None:
    """Under the C locale, search would silently drop every letter outside ASCII."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT lower('É') = 'é' AND getdatabaseencoding() = 'UTF8'")
            if cursor.fetchone() != (True,):
                raise SettingError(
                    "The database must be created with UTF8 and a locale such as C.UTF-8."
                )
