"""The hosted tier, as the router sees it."""

from chat.hosted.service import configured_service
from chat.tiers import Choice, Question, TierUnavailable


def choose(question: Question) -> Choice:
    raise TierUnavailable("The hosted model is off.")


def status() -> dict[str, str | None]:
    return {"state": "ready" if configured_service() else "off", "until": None}
