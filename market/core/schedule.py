"""Work that the job runner repeats. Each app declares its own in a `jobs` module."""

import logging
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar

from django.db import close_old_connections, connections
from django.utils.module_loading import autodiscover_modules

Work = TypeVar("Work", bound=Callable[[], object])

FIRST_RETRY_SECONDS = 5
LONGEST_RETRY_SECONDS = 600

logger = logging.getLogger(__name__)


class JobFailed(Exception):
    """An expected failure, such as a host that is down. It is logged without a traceback."""


@dataclass(frozen=True)
class Job:
    work: Callable[[], object]
    seconds: float
    last: bool = False

    @property
    def name(self) -> str:
        return f"{self.work.__module__}.{self.work.__name__}"

    def attempt(self) -> bool:
        try:
            self.work()
        except JobFailed as failure:
            logger.warning("%s", failure)
        except Exception:
            logger.exception("The job %s failed.", self.name)
        else:
            return True
        return False

    def pause_after(self, failures: int) -> float:
        if not failures:
            return self.seconds
        return min(FIRST_RETRY_SECONDS << min(failures - 1, 10), LONGEST_RETRY_SECONDS)


_jobs: list[Job] = []


def every(seconds: float, *, last: bool = False) -> Callable[[Work], Work]:
    """A job must be safe to interrupt, and to run on several hosts at once.

    When all are run once, in turn, a `last` job sees what the others have done.
    """

    def register(work: Work) -> Work:
        _jobs.append(Job(work, seconds, last))
        return work

    return register


def all_jobs() -> list[Job]:
    autodiscover_modules("jobs")
    return sorted(_jobs, key=lambda job: job.last)


def keep_running(jobs: Iterable[Job], stop: threading.Event) -> None:
    """A thread for each job, so that one that is slow or failing holds up no other."""
    threads = [
        threading.Thread(target=_repeat, args=(job, stop), name=job.name, daemon=True)
        for job in jobs
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


def _repeat(job: Job, stop: threading.Event) -> None:
    failures = 0
    while not stop.is_set():
        close_old_connections()
        failures = 0 if job.attempt() else failures + 1
        pause = job.pause_after(failures)
        # A job that runs rarely should not hold one of PostgreSQL's connections.
        if failures or pause >= 30:
            connections.close_all()
        stop.wait(pause)
    connections.close_all()
