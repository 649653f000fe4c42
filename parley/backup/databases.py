"""Copying a live database to a file and back, each in one transaction."""

import os
import shutil
import sqlite3
import subprocess
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from django.db import connection

from parley import data_dir
from parley.backup import BackupError


@dataclass(frozen=True)
class Database:
    name: str
    member: str
    """What its copy is called in an archive."""
    dump: Callable[[Path], None]
    check: Callable[[Path], None]
    load: Callable[[Path], None]


def _dump_sqlite(copy: Path) -> None:
    _copy_sqlite(connection.settings_dict["NAME"], copy)


def _load_sqlite(copy: Path) -> None:
    _copy_sqlite(copy, connection.settings_dict["NAME"])


def _copy_sqlite(source: Path, target: Path) -> None:
    """A plain copy of the file would miss what is still in the write-ahead log."""
    with closing(sqlite3.connect(source)) as origin, closing(sqlite3.connect(target)) as copy:
        origin.backup(copy)


def _check_sqlite(copy: Path) -> None:
    try:
        with closing(sqlite3.connect(copy)) as database:
            (verdict,) = database.execute("PRAGMA quick_check(1)").fetchone()
            database.execute("SELECT 1 FROM django_migrations")
    except sqlite3.Error as error:
        verdict = str(error)
    if verdict != "ok":
        raise BackupError(f"The database is damaged: {' '.join(verdict.split())}.")


def _dump_postgresql(copy: Path) -> None:
    _run_client("pg_dump", "--format=custom", "--compress=0", f"--file={copy}")


def _check_postgresql(copy: Path) -> None:
    _run(["pg_restore", f"--file={os.devnull}", str(copy)], {})


def _load_postgresql(copy: Path) -> None:
    _run_client("pg_restore", "--single-transaction", "--no-owner", "--no-acl", str(copy))


def _run_client(program: str, *arguments: str) -> None:
    from psycopg.conninfo import make_conninfo

    parameters = connection.get_connection_params()
    # Every user of the machine can read a command line.
    password = parameters.pop("password", "")
    plain = {name: value for name, value in parameters.items() if isinstance(value, str | int)}
    _run(
        [program, "--no-password", f"--dbname={make_conninfo('', **plain)}", *arguments],
        {"PGPASSWORD": password} if password else {},
    )


def _run(command: list[str], env: dict[str, str]) -> None:
    if not shutil.which(command[0]):
        raise BackupError(f"Cannot find {command[0]}: install PostgreSQL's client programs.")
    result = subprocess.run(
        command, env=os.environ | env, stdin=subprocess.DEVNULL, capture_output=True
    )
    if result.returncode:
        said = " ".join(result.stderr.decode(errors="replace").split())
        raise BackupError(said[:500] or f"{command[0]} exited with {result.returncode}.")


DATABASES = {
    "sqlite": Database("SQLite", data_dir.DATABASE, _dump_sqlite, _check_sqlite, _load_sqlite),
    "postgresql": Database(
        "PostgreSQL", "parley.pgdump", _dump_postgresql, _check_postgresql, _load_postgresql
    ),
}
