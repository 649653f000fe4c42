"""Who reads a message: the hosted model, else the local one, else plain search."""

from collections.abc import Callable, Sequence

from chat.actions import Search
from chat.budget import read_budget, read_sort, without_budget
from chat.hosted import tier as hosted
from chat.local import tier as local
from chat.tiers import Choice, Question, TierUnavailable
from chat.words import search_words

Chooser = Callable[[Question], Choice]


def by_keyword(question: Question) -> Choice:
    text = question.message
    budget, sort = read_budget(text), read_sort(text)
    query = " ".join(search_words(without_budget(text, budget)))
    search = Search(query=query, min_price=budget.low, max_price=budget.high, sort=sort)
    return Choice("keyword", (search,))


TIERS: dict[str, Chooser] = {"hosted": hosted.choose, "local": local.choose, "keyword": by_keyword}


def choose(question: Question, tiers: Sequence[str] = tuple(TIERS)) -> Choice:
    """Raises TierUnavailable only when `tiers` leaves out the keyword tier."""
    for name in tiers[:-1]:
        try:
            return TIERS[name](question)
        except TierUnavailable:
            continue
    return TIERS[tiers[-1]](question)


def keyword_notice() -> str:
    """Why a message got a plain search."""
    state = local.status()["state"]
    if state in ("loading", "priming"):
        return "The chat model is still loading, so this is a plain search."
    if state == "warm":
        return "The chat model could not answer in time, so this is a plain search."
    return "No chat model is available, so this is a plain search."
