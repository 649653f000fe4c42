"""The models that the operator configured, and the key's secrecy."""

import hashlib
import re
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import urlsplit

from django.conf import settings

OPENROUTER_MODEL = "openrouter/free"
"""A router over whichever free models exist today; any single free model is soon withdrawn."""
TELLING_CHARACTERS = 8

Scope = Literal["model", "free", "paid", "account"]
"""Whom a fault concerns: one model, all the free ones, all the others, or every model."""


@dataclass(frozen=True)
class Service:
    """One model, as reached through one account."""

    url: str
    key: str = field(repr=False)
    model: str

    @property
    def is_free(self) -> bool:
        return self.model == OPENROUTER_MODEL or self.model.endswith(":free")

    @property
    def is_openrouter(self) -> bool:
        return urlsplit(self.url).hostname == "openrouter.ai" or self.is_free

    @property
    def scopes(self) -> tuple[Scope, ...]:
        return ("account", "free" if self.is_free else "paid", "model")

    def fingerprint(self, scope: Scope = "model") -> str:
        if scope not in self.scopes:
            # A free model out of credit, or a free quota on a model that is not named as free.
            scope = "account"
        parts = (self.url, self.key, scope, self.model if scope == "model" else "")
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    def redacted(self, text: str) -> str:
        """Without the key, even where the service cut it short, masked it or escaped it."""
        text = re.sub(rf"(?<!\w){re.escape(self.key)}(?!\w)", "[key]", text)
        starts = range(len(self.key) - TELLING_CHARACTERS + 1)
        pieces = {self.key[at : at + TELLING_CHARACTERS] for at in starts}
        return " ".join(
            "[key]" if any(piece in word for piece in pieces) else word for word in text.split(" ")
        )

    def is_echoed_in(self, text: str) -> bool:
        """A server that needs no key is given a plain word, which any reply may hold."""
        is_secret = len(self.key) >= TELLING_CHARACTERS and not self.key.isalpha()
        return is_secret and self.key in text


def configured_services() -> tuple[Service, ...]:
    """In the order in which to try them. Empty while the hosted tier is off."""
    if not settings.PARLEY_HOSTED_KEY:
        return ()
    names = (name.strip() for name in settings.PARLEY_HOSTED_MODEL.split(","))
    models = list(dict.fromkeys(filter(None, names))) or [OPENROUTER_MODEL]
    url = settings.PARLEY_HOSTED_URL.rstrip("/")
    return tuple(Service(url, settings.PARLEY_HOSTED_KEY, model) for model in models)
