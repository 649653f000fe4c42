"""What the model process needs from whatever runs the model."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

from chat.core.disconnects import Gone

MAX_COMPLETION_TOKENS = 200

Report = Callable[[str], None]
"""Tells the operator how a long step is going."""


class BackendError(Exception):
    """The model could not do what was asked; the text says why, for the operator."""

    def __init__(self, reason: str, cause: str = "error") -> None:
        super().__init__(reason)
        self.cause = cause
        """One word for the operator's charts."""


@dataclass(frozen=True)
class Sender:
    """Whose message it is, so that the queue can be fair."""

    visitor: int | None = None
    address: str = ""
    background: bool = False
    """Nobody is waiting for it, so every visitor goes first."""
    gone: Gone = lambda: False


ANYONE = Sender()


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
    queue_seconds: float | None = None
    miss: str = ""
    """Why the shared prompt was read again; empty when it was not."""


@dataclass(frozen=True)
class Prefix:
    """The prompt that the cache holds."""

    tokens: int
    fingerprint: str
    read_tokens: int | None = field(default=None, compare=False)
    """How many of them had to be read, where that is known."""
    restored: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class Workload:
    """The messages that a backend has at this moment."""

    active: int = 0
    waiting: int = 0


class Backend(Protocol):
    """One primer thread calls `prime` while many request threads call `complete`."""

    def count_tokens(self, text: str) -> int: ...

    def prime(self, prompt: str) -> Prefix:
        """Cache this system prompt. Until that is done, `complete` uses the previous one."""

    def check(self) -> None:
        """Called between primings, to look after the cache. Raises while the model is unusable."""

    def is_stuck(self) -> bool:
        """Whether nothing but a restart of this process will help."""

    def workload(self) -> Workload: ...

    def complete(
        self, user_message: str, message: str, seconds: float, sender: Sender = ANYONE
    ) -> Completion:
        """Answer within `seconds`. `message` is what the visitor typed: the source of spans."""
