"""Stores that this process can read and write: a served site's, or an empty one."""

import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import django
import psutil
from django.core.management import call_command

from e2e.site import Site

UNLIMITED = {"PARLEY_CHAT_RATE": "0"}


@contextmanager
def shared_site(env: Mapping[str, str] | None = None) -> Iterator[Site]:
    """Sets Django up, so models can be imported only inside the block."""
    with Site({**UNLIMITED, **(env or {})}) as site:
        os.environ.clear()
        os.environ.update(
            site.env, DJANGO_SETTINGS_MODULE="parley.settings", OPENBLAS_NUM_THREADS="1"
        )
        django.setup()
        yield site


@contextmanager
def empty_store() -> Iterator[None]:
    """As `shared_site`, with no server and no listings."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("DATABASE_URL", None)
        os.environ.update(
            PARLEY_DATA_DIR=folder, PARLEY_ENV_FILE="off", DJANGO_SETTINGS_MODULE="parley.settings"
        )
        django.setup()
        call_command("migrate", verbosity=0)
        yield


def processes(site: Site) -> list[psutil.Process]:
    assert site.process
    supervisor = psutil.Process(site.process.pid)
    return [supervisor, *supervisor.children(recursive=True)]


def megabytes(site: Site) -> float:
    """Pages that processes share are counted once for each, so this errs high."""
    return float(sum(process.memory_info().rss for process in processes(site)) / 1e6)
