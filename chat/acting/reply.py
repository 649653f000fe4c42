"""The reply that a message's actions build up together."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from django.utils.text import Truncator

from chat.actions import ACTIONS, Action, Nothing, Sell
from chat.actions.state import Screen
from market.accounts.models import Visitor
from market.core.money import format_price
from market.core.text import controls_to_spaces
from market.listings.models import Listing

MAX_CHOICES = 5
"""The most buttons that ask which of their offers or listings is meant."""
_LONGEST_QUOTE = 300


def refs_of(listing: Listing) -> tuple[str]:
    return (f"L{listing.pk}",)


def titled(listing: Listing) -> str:
    return f"{listing.title} ({format_price(listing.price)})"


def quoted(text: str) -> str:
    return f"“{Truncator(' '.join(text.split())).chars(_LONGEST_QUOTE)}”"


@dataclass(frozen=True)
class Button:
    """A link, or actions that are carried out when it is pressed."""

    label: str
    url: str | None = None
    actions: tuple[Action, ...] = ()
    chip: bool = False
    """It names a part of a search, and runs the search without it."""

    def stored(self) -> dict[str, Any]:
        actions = ACTIONS.dump_python(list(self.actions), mode="json", exclude_none=True)
        return {"label": self.label, "url": self.url, "actions": actions, "chip": self.chip}


@dataclass(frozen=True)
class SaleForm:
    sale: Sell
    listing: Listing | None = None
    """Their own listing that it edits."""
    is_open: bool = False
    """It is on their page, and may hold typed text and photos that the chat knows nothing of."""


@dataclass
class Reply:
    visitor: Visitor
    screen: Screen
    form: SaleForm | None = None
    """The listing form, if the message came from its page."""
    filled: dict[str, str] = field(default_factory=dict)
    """What the browser is to put in that form. A description goes below what is there, in which
    each line of `right_words` replaces that of `wrong_words`."""
    unsent: dict[int, tuple[str, ...]] = field(default_factory=dict)
    """By listing, the questions that the last reply offered to pass on."""
    sentences: list[str] = field(default_factory=list)
    help_answers: set[int] = field(default_factory=set)
    """Which of the sentences are the operator's own."""
    actions: list[Action] = field(default_factory=list)
    """As they were carried out, with their listings and URLs filled in."""
    cards: list[Listing] = field(default_factory=list)
    matches: dict[int, bool] = field(default_factory=dict)
    distances: dict[int, float] = field(default_factory=dict)
    compared: list[int] = field(default_factory=list)
    buttons: list[Button] = field(default_factory=list)
    go_to: str | None = None
    restyled: bool = False
    as_asked: bool = True
    """False once something was not found, was refused or needs a question back."""

    def say(self, sentence: str, *, as_asked: bool = True) -> None:
        self.sentences.append(sentence)
        self.as_asked &= as_asked

    def decline(self, sentence: str) -> Nothing:
        """Says why an action is not carried out, or asks for what it lacks."""
        self.say(sentence, as_asked=False)
        return Nothing()

    def give_help(self, text: str) -> None:
        self.help_answers.add(len(self.sentences))
        self.say(text)

    def written(self) -> tuple[str, list[tuple[int, int]]]:
        """The reply's text, and where each help answer in it starts and ends."""
        text, spans = "", []
        for place, sentence in enumerate(self.sentences):
            is_help = place in self.help_answers
            if text:
                text += "\n\n" if is_help or place - 1 in self.help_answers else " "
            if is_help:
                spans.append((len(text), len(text) + len(sentence)))
            text += sentence if is_help else controls_to_spaces(sentence)
        return text, spans

    def show(self, listings: Iterable[Listing]) -> None:
        self.cards = list(dict.fromkeys([*self.cards, *listings]))

    def focus_on(self, listing: Listing) -> None:
        self.show([listing])
        self.screen = replace(self.screen, focus=(listing.pk,), asked=None, subject="listing")

    def focus_on_several(self, listings: Sequence[Listing]) -> None:
        """Cards that are on the screen already keep their numbers."""
        self.show(listings)
        ids = tuple(listing.pk for listing in listings)
        shown = self.screen.shown if set(ids) <= set(self.screen.shown) else ids
        self.screen = replace(self.screen, shown=shown, focus=ids, asked=None, subject="comparison")

    def wait_on(self, options: Mapping[Listing, Action]) -> None:
        """So that the next message can answer the question just asked, as its buttons do."""
        waiting = tuple((listing.pk, action) for listing, action in options.items())
        self.screen = replace(self.screen, waiting=waiting)

    def ask_which(
        self, options: Mapping[Listing, Action], label: Callable[[Listing], str] = titled
    ) -> None:
        is_one = len(options) == 1
        self.say("Do you mean this?" if is_one else "Which one do you mean?", as_asked=False)
        self.buttons += [Button(label(each), actions=(options[each],)) for each in options]
        self.wait_on(options)
        self.screen = replace(self.screen, subject="choice")

    def fill(self, fields: dict[str, str]) -> None:
        again = fields.keys() & self.filled.keys() & {"description", "wrong_words", "right_words"}
        self.filled |= fields | {name: f"{self.filled[name]}\n{fields[name]}" for name in again}

    def open(self, label: str, url: str) -> None:
        """The browser goes to the first page that is opened; each stays in the chat as a link."""
        self.go_to = self.go_to or url
        self.buttons.append(Button(label, url))
