import math
from datetime import timedelta


class Refused(Exception):
    """A request that the marketplace's rules do not allow. The message is for the visitor."""


class TooFast(Refused):
    """The same request will be allowed after `wait`."""

    def __init__(self, message: str, *, wait: timedelta) -> None:
        super().__init__(message)
        self.seconds = max(math.ceil(wait.total_seconds()), 1)


class AlreadyDone(Refused):
    """The same person has done this very thing, so a page takes it for a form sent twice."""
