"""The hosted tier, as the router sees it."""

import math
from dataclasses import replace
from datetime import UTC, datetime

from django.conf import settings

from chat.actions import Search
from chat.hosted import parking
from chat.hosted.calls import CallFailed, Calls, endpoint_of
from chat.hosted.failures import Failure
from chat.hosted.grounding import ground
from chat.hosted.prompt import Prompt, hosted_prompt, with_results
from chat.hosted.schema import Reply, parse_reply
from chat.hosted.service import Service, configured_service
from chat.tiers import Choice, Question, TierUnavailable
from market.queries import listings_by_id
from market.search import Results, search_listings

MAX_RESULTS = 8


def choose(question: Question) -> Choice:
    service = configured_service()
    if service is None:
        raise TierUnavailable("The hosted model is off.")
    state = parking.state_of(service)
    if parking.parked_until(state):
        raise TierUnavailable("The hosted model is parked.")

    refused = parking.refused_features(state)
    calls = Calls(service, settings.PARLEY_HOSTED_TIMEOUT, refused, state.failures)
    prompt = hosted_prompt(question)
    try:
        reply = _ask(calls, prompt, question)
    except CallFailed as error:
        parking.record_failure(service=service, failure=error.failure, now=calls.answered_at)
        raise TierUnavailable("The hosted model did not answer.") from None
    parking.record_success(service=service, before=state, refused=calls.refused)
    reply = _after_search(reply, service, calls, prompt, question)
    return Choice("hosted", reply.actions, calls.usage, reply.remark)


def status() -> dict[str, str | None]:
    service = configured_service()
    if service is None:
        return {"state": "off", "until": None}
    until = parking.parked_until(parking.state_of(service))
    if until is None:
        return {"state": "ready", "until": None}
    whole_second = datetime.fromtimestamp(math.ceil(until.timestamp()), UTC)
    return {"state": "parked", "until": whole_second.isoformat()}


def warm_up() -> None:
    """Load the client now, so that the first message does not wait for it."""
    if service := configured_service():
        endpoint_of(service)


def _ask(calls: Calls, prompt: Prompt, question: Question) -> Reply:
    text = calls.ask(prompt.messages)
    try:
        return ground(parse_reply(text), question, prompt.listings)
    except ValueError as error:
        raise CallFailed(Failure(str(error), counts=False)) from error


def _after_search(
    first: Reply, service: Service, calls: Calls, prompt: Prompt, question: Question
) -> Reply:
    """Free quotas count calls, so there is a second one only when the model asks for it."""
    search = next((action for action in first.actions if isinstance(action, Search)), None)
    if search is None or not (first.needs_results or first.remark):
        return first
    results = _results(search, question.screen.search)
    if results.count and not first.needs_results:
        return first
    # Its remark was written without the results, and might contradict them.
    unremarked = replace(first, remark="")
    if not results.count or calls.seconds_left < calls.seconds:
        return unremarked
    listings = listings_by_id(results.ids(0, MAX_RESULTS))
    try:
        return _ask(calls, with_results(prompt, search, results.count, listings), question)
    except CallFailed as error:
        # The service has just answered, so only a failure with a wait says anything about it.
        failure = replace(error.failure, counts=error.failure.wait is not None)
        parking.record_failure(service=service, failure=failure, now=calls.answered_at)
        return unremarked


def _results(search: Search, previous: Search | None) -> Results:
    if search.refine and previous:
        query = f"{previous.query} {search.query}".strip()
        search = previous.model_copy(update=search.model_dump(exclude_none=True) | {"query": query})
    return search_listings(
        query=search.query, min_price=search.min_price, max_price=search.max_price, sort=search.sort
    )
