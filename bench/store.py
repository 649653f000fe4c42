"""A served site whose store this process can read and write too."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import django
import psutil

from e2e.site import Site


@contextmanager
def shared_site() -> Iterator[Site]:
    """Sets Django up, so models can be imported only inside the block."""
    with Site({"PARLEY_CHAT_RATE": "0"}) as site:
        os.environ.clear()
        os.environ.update(
            site.env, DJANGO_SETTINGS_MODULE="parley.settings", OPENBLAS_NUM_THREADS="1"
        )
        django.setup()
        yield site


def megabytes(site: Site) -> float:
    """Pages that processes share are counted once for each, so this errs high."""
    assert site.process
    supervisor = psutil.Process(site.process.pid)
    processes = [supervisor, *supervisor.children(recursive=True)]
    return float(sum(process.memory_info().rss for process in processes) / 1e6)
