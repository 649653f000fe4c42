"""Settings for the sites that tests serve."""

import os
import secrets
from contextlib import contextmanager
from urllib.parse import urlsplit

import psycopg

LIGHT = {"PARLEY_LOCAL_MODEL": "off", "PARLEY_WORKERS": "1"}
SHARING_THE_CORES = {
    "PARLEY_LOCAL_MODEL": "",
    "PARLEY_LOCAL_THREADS": "1",
    "PARLEY_WORKERS": "1",
    "PARLEY_CHAT_TIMEOUT": "55",
}
"""The real model on one thread, which never spins, so other tests can run beside it."""
SERVER = os.environ.get("PARLEY_TEST_DATABASE_URL")


@contextmanager
def postgresql_database(options=""):
    """An empty one, on the server that .ci/postgresql starts."""
    assert SERVER, "Run this through .ci/postgresql, or set PARLEY_TEST_DATABASE_URL."
    name = f"test_site_{secrets.token_hex(6)}"
    with psycopg.connect(SERVER, dbname="postgres", autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name} {options}")
        try:
            yield {"DATABASE_URL": urlsplit(SERVER)._replace(path=name).geturl()}
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
