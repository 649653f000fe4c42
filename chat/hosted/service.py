"""The service that the operator configured."""

import hashlib
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from django.conf import settings

OPENROUTER_MODEL = "openrouter/free"
"""A router over whichever free models exist today; any single free model is soon withdrawn."""


@dataclass(frozen=True)
class Service:
    url: str
    key: str = field(repr=False)
    model: str

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(repr((self.url, self.key, self.model)).encode()).hexdigest()

    @property
    def is_openrouter(self) -> bool:
        return urlsplit(self.url).hostname == "openrouter.ai" or self.model == OPENROUTER_MODEL


def configured_service() -> Service | None:
    if not settings.PARLEY_HOSTED_KEY:
        return None
    return Service(
        url=settings.PARLEY_HOSTED_URL.rstrip("/"),
        key=settings.PARLEY_HOSTED_KEY,
        model=settings.PARLEY_HOSTED_MODEL or OPENROUTER_MODEL,
    )
