import sqlite3
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError

from parley.backup.restoring import restore_backup


class Command(BaseCommand):
    help = "Restores a backup into a new data folder or an empty PostgreSQL database."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="an archive that `backup` wrote")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            restore_backup(folder=settings.PARLEY_DATA_DIR, archive=file)
        except (OSError, sqlite3.Error, DatabaseError) as error:
            raise CommandError(f"Cannot restore {file}: {error}.") from error
        self.stdout.write(f"Restored {file}. The site can be served now.")
