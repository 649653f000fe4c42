"""What the router gives a tier, and what it gets back."""

import math
import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from chat.actions import Action
from chat.actions.state import Screen
from chat.core.disconnects import Gone
from chat.core.openai_client import Usage

if TYPE_CHECKING:
    from market.look import Look

Tier = Literal["hosted", "local", "keyword"]


class TierUnavailable(Exception):
    """This tier cannot answer this message now; the next one should."""

    def __init__(self, reason: str, cause: str = "error") -> None:
        super().__init__(reason)
        self.cause = cause
        """One word for the operator's charts, such as off, parked, busy or timeout."""


@dataclass(frozen=True)
class Exchange:
    message: str
    done: tuple[str, ...]
    """Such as "show L3". Never the reply's words, which can name people and where they live."""


@dataclass(frozen=True)
class Question:
    message: str
    look: "Look"
    screen: Screen = field(default_factory=Screen)
    history: tuple[Exchange, ...] = ()
    """Oldest first. Only the hosted tier reads it."""
    visitor: int | None = None
    user: int | None = None
    address: str = ""
    gone: Gone = lambda: False
    may_wait: bool = True
    """False when the web worker has no thread left to wait for a model in."""
    deadline: float = math.inf
    """By `time.monotonic`: when the whole message must be answered, by whichever tier."""

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()


@dataclass(frozen=True)
class Choice:
    tier: Tier
    actions: tuple[Action, ...]
    usage: Usage = field(default_factory=Usage)
    remark: str = ""
    """A sentence of the model's own."""
    rival: tuple[Action, ...] = ()
    """A second reading, given only when the model is unsure: the visitor is asked to pick."""
    passed: tuple[tuple[str, str], ...] = ()
    """The tiers that were tried first, each with the cause of its `TierUnavailable`."""
    queue_seconds: float | None = None
    miss: str = ""
    """Why the local model had to read part of the shared prompt again; empty when it did not."""
