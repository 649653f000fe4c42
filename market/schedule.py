"""Work that the job runner repeats. Each app declares its own in a `jobs` module."""

from collections.abc import Callable
from dataclasses import dataclass

from django.utils.module_loading import autodiscover_modules

Work = Callable[[], object]


@dataclass(frozen=True)
class Job:
    work: Work
    seconds: float

    @property
    def name(self) -> str:
        return f"{self.work.__module__}.{self.work.__name__}"


_jobs: list[Job] = []


def every(seconds: float) -> Callable[[Work], Work]:
    """A job must be safe to interrupt, and to run on several hosts at once."""

    def register(work: Work) -> Work:
        _jobs.append(Job(work, seconds))
        return work

    return register


def all_jobs() -> list[Job]:
    autodiscover_modules("jobs")
    return list(_jobs)
