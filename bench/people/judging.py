"""Judging the chat's reply to one person's message."""

import re
from dataclasses import dataclass
from decimal import Decimal

from bench.people.sets import Message
from bench.questions import ANSWER, NO_ANSWER, grade_of
from chat.evaluation.scoring import ALWAYS_ALLOWED, Json

_RESTYLES = {"theme", "text", "hide", "unhide", "undo", "redo", "reset"}
_FORMS = {"checkout", "offer", "message", "sell", "watch", "manage", "respond"}


@dataclass(frozen=True)
class Exchange:
    message: Message
    reply: Json

    @property
    def is_right(self) -> bool:
        """Every action that does something is an outcome that the message allows."""
        outcomes = self.message.outcomes
        doing = [a for a in self.reply["actions"] if a["type"] not in ALWAYS_ALLOWED]
        if "no-cards" in outcomes:
            return not self.reply["cards"] and all(a["type"] == "search" for a in doing)
        if not doing:
            return "none" in outcomes
        return all(any(self._is(action, outcome) for outcome in outcomes) for action in doing)

    @property
    def unasked(self) -> list[str]:
        """Restyles, checkouts and forms. An offer of the wrong sum is wrong, but was asked for."""
        asked = {outcome.partition("=")[0] for outcome in self.message.outcomes}
        return [a["type"] for a in self.reply["actions"] if a["type"] in _RESTYLES | _FORMS - asked]

    @property
    def has_answer(self) -> bool:
        return ANSWER in self.message.sentences.values()

    @property
    def grade(self) -> int | None:
        """Of the answer's better quote, if one was given. One that quotes nothing is wrong."""
        if not any(a.get("answered") and self._is(a, "show") for a in self.reply["actions"]):
            return None
        quote = re.search(r"(?:says|writes): “(.+)”", self.reply["reply"], re.DOTALL)
        quotes = quote[1].split("” and “") if quote else []
        return max((grade_of(each, self.message.sentences) for each in quotes), default=NO_ANSWER)

    def _is(self, action: Json, outcome: str) -> bool:
        kind, _, amount = outcome.partition("=")
        named = [c["sku"] for c in self.reply["cards"] if c["id"] in (action.get("listings") or ())]
        if action["type"] != kind or ("listings" in action and named != [self.message.viewing]):
            return False
        return kind != "offer" or _sum(action.get("amount")) == _sum(amount)


def _sum(text: str | None) -> Decimal | None:
    return Decimal(text) if text else None
