import sqlite3
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.db import connection

from parley import data_dir
from parley.backup import write_backup


class Command(BaseCommand):
    help = "Writes the SQLite store, the photos and the secret key to one .tar.gz archive."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="the archive to create")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        folder = settings.PARLEY_DATA_DIR
        sqlite = connection.vendor == "sqlite"
        if sqlite and not (folder / data_dir.DATABASE).exists():
            raise CommandError(f"There is no store in {folder}: check PARLEY_DATA_DIR.")
        try:
            if file.exists():
                raise CommandError(f"{file} already exists: name a new file.")
            write_backup(folder=folder, target=file, with_database=sqlite)
        except OSError as error:
            raise CommandError(f"Cannot back up to {file}: {error.strerror}.") from error
        except sqlite3.Error as error:
            raise CommandError(f"Cannot copy the database: {error}.") from error
        if not sqlite:
            self.stderr.write("The database is not in the archive: back it up with pg_dump.")
        self.stdout.write(f"Wrote {file}.")
