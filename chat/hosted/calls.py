"""The calls that one message makes: their shared deadline, their requests and their cost."""

import time
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from typing import Any

from django.conf import settings
from django.utils import timezone

from chat.core.openai_client import Endpoint, NoResponse, TimedOut, Unreachable, Usage
from chat.hosted import spending
from chat.hosted.config import Service
from chat.hosted.failures import Failure, classify
from chat.hosted.parking import Standing
from chat.hosted.prompt import Messages
from chat.hosted.schema import RESPONSE_FORMAT
from chat.tiers import Question

MAX_TOKENS = 1500
"""Several times what a reply needs, because reasoning is paid for out of it."""
FEWER_TOKENS = 500
_THEN_REASONING = {"no_reasoning", "schema"}
"""If a request is refused without one of these too, the service may know no reasoning effort."""


class CallFailed(Exception):
    def __init__(self, service: Service, failure: Failure, at: datetime | None = None) -> None:
        self.failure = replace(failure, reason=service.redacted(failure.reason)[:400])
        self.at = at or timezone.now()
        """The moment from which the failure's wait was worked out."""
        super().__init__(self.failure.reason)


def endpoint_of(service: Service) -> Endpoint:
    return _endpoint(service.url, service.key)


@lru_cache(maxsize=1)
def _endpoint(url: str, key: str) -> Endpoint:
    """One for each process, so that connections are kept open."""
    return Endpoint(url, key)


def allowance(seconds_left: float) -> float:
    """The hosted tier's part of a message's time. The next tier always keeps half."""
    return min(float(settings.PARLEY_HOSTED_TIMEOUT), seconds_left / 2)


class Calls:
    def __init__(self, question: Question) -> None:
        self.question = question
        self._deadline: float | None = None
        """Set by the first call."""
        self._usual = allowance(settings.PARLEY_CHAT_TIMEOUT)
        self._usages: list[Usage] = []
        self._seconds = 0.0
        self.last_seconds = 0.0

    @property
    def seconds_left(self) -> float:
        if self._deadline is None:
            return allowance(self.question.seconds_left)
        return self._deadline - time.monotonic()

    @property
    def has_time(self) -> bool:
        """A call that cannot finish would still spend quota."""
        return self.seconds_left > min(self._usual / 10, 0.5)

    @property
    def usage(self) -> Usage:
        return Usage(
            prompt_tokens=_total(each.prompt_tokens for each in self._usages),
            cached_tokens=_total(each.cached_tokens for each in self._usages),
            completion_tokens=_total(each.completion_tokens for each in self._usages),
            model_seconds=self._seconds,
        )

    def ask(self, standing: Standing, messages: Messages, refused: set[str]) -> str:
        """The reply's text. A call is repeated only without a feature, which joins `refused`.

        Raises CallFailed, or TierUnavailable when the budget or the share is spent.
        """
        while True:
            try:
                return self._call(standing, _request(standing.service, messages, refused))
            except CallFailed as error:
                feature = error.failure.feature
                if feature in refused & _THEN_REASONING and error.failure.cause == "error":
                    feature = "reasoning"
                if feature is None or feature in refused:
                    raise
                refused.add(feature)

    def _call(self, standing: Standing, request: dict[str, Any]) -> str:
        service = standing.service
        if not self.has_time:
            raise CallFailed(service, Failure("no time was left", "timeout", counts=False))
        spending.spend(service=service, question=self.question)
        endpoint, started, seconds = endpoint_of(service), time.monotonic(), self.seconds_left
        self._deadline = started + seconds
        try:
            response = endpoint.chat(request, seconds)
        except TimedOut as error:
            # A model is not to blame for time that another model, or a queue, used up.
            failure = Failure(str(error), "timeout", counts=seconds >= self._usual / 2)
            raise CallFailed(service, failure) from None
        except Unreachable as error:
            raise CallFailed(service, Failure(str(error), scope="account")) from None
        except NoResponse as error:
            raise CallFailed(service, Failure(str(error))) from None
        finally:
            self.last_seconds = time.monotonic() - started
            self._seconds += self.last_seconds
        now = timezone.now()
        fault = classify(response, now, standing.own.failures)
        if fault is None or response.usage != Usage():
            self._usages.append(response.usage)
        if fault:
            raise CallFailed(service, fault, now)
        return response.content


def _request(service: Service, messages: Messages, refused: set[str]) -> dict[str, Any]:
    if "system" in refused:
        system, user = messages
        messages = [user | {"content": f"{system['content']}\n\n{user['content']}"}]
    cap = "max_completion_tokens" if "max_tokens" in refused else "max_tokens"
    tokens = FEWER_TOKENS if "high_cap" in refused else MAX_TOKENS
    request = {"model": service.model, "messages": messages, cap: tokens}
    if "temperature" not in refused:
        request["temperature"] = 0
    if "schema" not in refused:
        request["response_format"] = RESPONSE_FORMAT
    if "reasoning" not in refused:
        effort = "low" if "no_reasoning" in refused else "none"
        if service.is_openrouter:
            request["reasoning"] = {"effort": effort}
        else:
            request["reasoning_effort"] = effort
    return request


def _total(counts: Iterable[int | None]) -> int | None:
    """Unknown when any part of it is."""
    parts = list(counts)
    return sum(filter(None, parts)) if parts and None not in parts else None
