"""The hosted tier, as the router sees it."""

import math
from dataclasses import replace
from datetime import UTC, datetime

from chat.acting.criteria import criteria_after
from chat.actions import Search
from chat.hosted import parking, spending
from chat.hosted.calls import CallFailed, Calls, endpoint_of
from chat.hosted.config import configured_services
from chat.hosted.failures import Failure
from chat.hosted.grounding import ground
from chat.hosted.parking import Standing
from chat.hosted.prompt import Prompt, hosted_prompt, with_results
from chat.hosted.report import report
from chat.hosted.schema import Reply, parse_reply
from chat.tiers import Choice, Question, TierUnavailable
from market.listings.queries import listings_by_id
from market.search import search_listings

MAX_RESULTS = 8


def is_on() -> bool:
    return bool(configured_services())


def choose(question: Question) -> Choice:
    """Each model in turn, until one answers, the time is up or the message itself is refused."""
    if not is_on():
        raise TierUnavailable("The hosted model is off.", "off")
    spending.check(question)
    calls, prompt = Calls(question), None
    unavailable = TierUnavailable("The hosted model is parked.", "parked")
    for service in configured_services():
        # Read only now, because the model before may have parked the whole account.
        standing = parking.standing_of(service)
        with parking.turn(standing=standing, seconds=calls.seconds_left) as may_call:
            if not may_call:
                continue
            prompt, refused = prompt or hosted_prompt(question), standing.refused
            try:
                reply = _ask(calls, standing, prompt, refused)
            except CallFailed as error:
                parking.record_failure(service=service, failure=error.failure, now=error.at)
                cause = error.failure.cause
                unavailable = TierUnavailable(f"{service.model} did not answer: {error}", cause)
                if cause in ("refused", "timeout") or error.failure.scope == "account":
                    break
                continue
            parking.record_success(before=standing, refused=refused)
        reply = _after_search(reply, calls, standing, prompt, refused)
        return Choice("hosted", reply.actions, calls.usage, reply.remark)
    raise unavailable


def status() -> dict[str, str | None]:
    hosted = report()
    if hosted.until is None:
        return {"state": hosted.state, "until": None}
    whole_second = datetime.fromtimestamp(math.ceil(hosted.until.timestamp()), UTC)
    return {"state": hosted.state, "until": whole_second.isoformat()}


def warm_up() -> None:
    """Load the client now, so that the first message does not wait for it."""
    for service in configured_services():
        endpoint_of(service)


def _ask(calls: Calls, standing: Standing, prompt: Prompt, refused: set[str]) -> Reply:
    text = calls.ask(standing, prompt.messages, refused)
    try:
        reply = parse_reply(text)
        if standing.service.is_echoed_in(f"{text} {reply}"):
            raise ValueError("the reply holds the key")
        return ground(reply, calls.question, prompt.listings)
    except ValueError as error:
        raise CallFailed(standing.service, Failure(str(error), "invalid", counts=False)) from None


def _after_search(
    first: Reply, calls: Calls, standing: Standing, prompt: Prompt, refused: set[str]
) -> Reply:
    """Free quotas count calls, so there is a second one only when the model asks for it."""
    search = next((action for action in first.actions if isinstance(action, Search)), None)
    if search is None or not (first.needs_results or first.remark):
        return first
    results = search_listings(criteria_after(search, calls.question.screen))
    if results.count and not first.needs_results:
        return first
    # Its remark was written without the results, and might contradict them.
    unremarked = replace(first, remark="")
    if not results.count or calls.seconds_left < calls.last_seconds:
        return unremarked
    listings = listings_by_id(results.ids(0, MAX_RESULTS))
    try:
        return _ask(calls, standing, with_results(prompt, search, results.count, listings), refused)
    except TierUnavailable:
        return unremarked
    except CallFailed as error:
        # The model has just answered, so only a failure with a wait says anything about it.
        failure = replace(error.failure, counts=error.failure.wait is not None)
        parking.record_failure(service=standing.service, failure=failure, now=error.at)
        return unremarked
