"""What a conversation remembers from one message to the next."""

from dataclasses import dataclass
from typing import Literal

from chat.actions import Search, Sell, Show, Tagged

Subject = Literal["", "search", "listing", "comparison", "choice", "sale", "look"]


@dataclass(frozen=True)
class Screen:
    """What the visitor has in front of them, which is what "it" and "the second one" point at."""

    shown: tuple[int, ...] = ()
    """The last list of cards, in the order of their numbers."""
    focus: tuple[int, ...] = ()
    """The listings last talked about, or those on the page that was opened since."""
    search: Search | None = None
    sale: Sell | None = None
    """The listing form that they are filling in."""
    edited: tuple[Sell, Sell] | None = None
    """That form before and after the chat's last change to it."""
    asked: Show | None = None
    """The question about the listings in focus."""
    waiting: tuple[tuple[int, Tagged], ...] = ()
    """The listings that the last reply asked about, each with what picking it would do."""
    proposed: Tagged | None = None
    """What a yes would do, when the last reply's question was about no listing."""
    last: Tagged | None = None
    """The form that the chat last filled in or the restyle that it made, until they search."""
    earlier: tuple[int, ...] = ()
    """The cards of earlier replies, latest first."""
    reached: int = 0
    """How many of the search's results they have been shown."""
    subject: Subject = ""
    """Which of these was the last to change. It is all that the local model is told."""
