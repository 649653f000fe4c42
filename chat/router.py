"""Who reads a message: the hosted model, else the local one, else plain search."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

from chat.acting.criteria import as_action
from chat.hosted import tier as hosted
from chat.language.words import search_words
from chat.local import tier as local
from chat.tiers import Choice, Question, TierUnavailable
from market.core.budget import read_sort
from market.search import Search as Criteria

Chooser = Callable[[Question], Choice]


def by_keyword(question: Question) -> Choice:
    typed = Criteria.parse(question.message, sort=read_sort(question.message))
    wanted = typed.but(query=" ".join(search_words(typed.query)))
    return Choice("keyword", (as_action(wanted),))


TIERS: dict[str, Chooser] = {"hosted": hosted.choose, "local": local.choose, "keyword": by_keyword}
_IS_ON = {"hosted": hosted.is_on, "local": local.is_on}
_WHY = {
    "loading": "The chat model is still loading",
    "busy": "The chat model is busy",
    "timeout": "The chat model could not answer in time",
    "length": "That is too long for the chat model",
}


def choose(question: Question, tiers: Sequence[str] = tuple(TIERS)) -> Choice:
    """Raises TierUnavailable only when `tiers` leaves out the keyword tier."""
    passed: list[tuple[str, str]] = []
    for name in tiers[:-1]:
        try:
            # A tier that is off says so at once, however busy the others are.
            if _IS_ON[name]():
                _check_it_may_wait(question)
            return replace(TIERS[name](question), passed=tuple(passed))
        except TierUnavailable as unavailable:
            passed.append((name, unavailable.cause))
    return replace(TIERS[tiers[-1]](question), passed=tuple(passed))


def _check_it_may_wait(question: Question) -> None:
    if question.gone():
        raise TierUnavailable("The visitor has left.", "left")
    if not question.may_wait:
        raise TierUnavailable("Too many messages are waiting for a model.", "busy")


def keyword_notice(choice: Choice) -> str:
    """Why a message got a plain search."""
    cause = dict(choice.passed).get("local", "")
    return f"{_WHY.get(cause, 'No chat model is available')}, so this is a plain search."


def model_notice() -> Literal["", "loading", "error", "off"]:
    """Which notice the panel shows before a message is sent."""
    if hosted.status()["state"] == "ready":
        return ""
    status = local.status()
    if status["prefix_tokens"]:
        return ""
    if status["state"] in ("loading", "priming"):
        return "loading"
    return "error" if status["state"] == "error" else "off"
