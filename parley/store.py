"""Brings the store into being: its schema, and the demo catalog if it is new."""

import sys

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from market.models import Listing
from parley.environment import SettingError
from parley.models import Opening


def migrate() -> None:
    with _lock():
        try:
            executor = MigrationExecutor(connection)
        except DatabaseError as error:
            name = connection.settings_dict["NAME"]
            reason = str(error).strip().partition("\n")[0].rstrip(".")
            raise SettingError(f"Cannot open the database {name}: {reason}.") from error
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            print("Setting up the database.", file=sys.stderr)
            call_command("migrate", interactive=False, verbosity=0)


def open_store(*, demo: bool) -> None:
    """A store is new until it is first served or imported into, or holds a listing."""
    if Opening.objects.exists():
        return
    # One transaction, so that an interrupted demo leaves the store new.
    with _lock(), transaction.atomic():
        if demo and not Opening.objects.exists() and not Listing.objects.exists():
            print("Loading the demo catalog.", file=sys.stderr)
            call_command("load_demo", stdout=sys.stderr)
        Opening.objects.get_or_create(pk=1)


def _lock() -> FileLock:
    return FileLock(settings.PARLEY_DATA_DIR / "store.lock")
