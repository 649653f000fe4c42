import sqlite3
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError

from parley import store
from parley.backup.writing import write_backup


class Command(BaseCommand):
    help = "Writes the database, the photos and the secret key to one .tar.gz archive."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="the archive to create")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        store.connect()
        try:
            write_backup(folder=settings.PARLEY_DATA_DIR, target=file)
        except (OSError, sqlite3.Error, DatabaseError) as error:
            raise CommandError(f"Cannot back up to {file}: {error}.") from error
        self.stdout.write(f"Wrote {file}.")
