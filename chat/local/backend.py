"""What the model process needs from whatever runs the model."""

from dataclasses import dataclass
from typing import Protocol


class BackendError(Exception):
    """The model could not do what was asked; the text says why, for the operator."""


@dataclass(frozen=True)
class Completion:
    text: str
    """Valid commands, as `chat.local.commands.parse` reads them."""
    prompt_tokens: int | None
    cached_tokens: int | None
    completion_tokens: int | None
    seconds: float
    confidence: float | None = None
    rival: str = ""
    """The next most likely reading, when the model is unsure."""


@dataclass(frozen=True)
class Prefix:
    """The prompt that the cache holds."""

    tokens: int
    fingerprint: str


class Backend(Protocol):
    """One primer thread calls `prime` while many request threads call `complete`."""

    def count_tokens(self, text: str) -> int: ...

    def prime(self, prompt: str) -> Prefix:
        """Cache this system prompt. Until that is done, `complete` uses the previous one."""

    def complete(self, user_message: str, message: str, seconds: float) -> Completion:
        """Answer within `seconds`. `message` is what the visitor typed: the source of spans."""
