"""The calls that one message makes: their shared deadline, their request and their cost."""

import time
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from django.utils import timezone

from chat.hosted.failures import Failure, classify
from chat.hosted.prompt import Messages
from chat.hosted.schema import RESPONSE_FORMAT
from chat.hosted.service import Service
from chat.hosted.wire import Endpoint, NoResponse
from chat.tiers import Usage

MAX_TOKENS = 1500
"""Several times what a reply needs, because reasoning is paid for out of it."""


class CallFailed(Exception):
    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.reason)
        self.failure = failure


@lru_cache(maxsize=1)
def endpoint_of(service: Service) -> Endpoint:
    """One for each process, so that connections are kept open."""
    return Endpoint(service.url, service.key)


class Calls:
    def __init__(self, service: Service, seconds: float, refused: set[str], failures: int) -> None:
        self._service = service
        self._endpoint = endpoint_of(service)
        self._deadline = time.monotonic() + seconds
        self._failures = failures
        self._usages: list[Usage] = []
        self.refused = set(refused)
        self.seconds = 0.0
        self.answered_at = timezone.now()

    @property
    def seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    @property
    def usage(self) -> Usage:
        return Usage(
            prompt_tokens=_total(each.prompt_tokens for each in self._usages),
            cached_tokens=_total(each.cached_tokens for each in self._usages),
            completion_tokens=_total(each.completion_tokens for each in self._usages),
            model_seconds=self.seconds,
        )

    def ask(self, messages: Messages) -> str:
        """The reply's text. A call is repeated only to leave out something that was refused."""
        while True:
            try:
                return self._call(messages)
            except CallFailed as error:
                feature = error.failure.feature
                if feature is None or feature in self.refused:
                    raise
                self.refused.add(feature)

    def _call(self, messages: Messages) -> str:
        started = time.monotonic()
        try:
            response = self._endpoint.chat(self._request(messages), self.seconds_left)
        except NoResponse as error:
            raise CallFailed(Failure(str(error))) from error
        finally:
            self.seconds += time.monotonic() - started
            self.answered_at = timezone.now()
        failure = classify(response, self.answered_at, self._failures)
        if failure is None or response.usage != Usage():
            self._usages.append(response.usage)
        if failure:
            raise CallFailed(failure)
        return response.content

    def _request(self, messages: Messages) -> dict[str, Any]:
        if "system" in self.refused:
            system, user = messages
            messages = [user | {"content": f"{system['content']}\n\n{user['content']}"}]
        cap = "max_completion_tokens" if "max_tokens" in self.refused else "max_tokens"
        request = {"model": self._service.model, "messages": messages, cap: MAX_TOKENS}
        if "temperature" not in self.refused:
            request["temperature"] = 0
        if "schema" not in self.refused:
            request["response_format"] = RESPONSE_FORMAT
        if self._service.is_openrouter:
            request["reasoning"] = {"effort": "low" if "no_reasoning" in self.refused else "none"}
        return request


def _total(counts: Iterable[int | None]) -> int | None:
    """Unknown when any part of it is."""
    parts = list(counts)
    return sum(filter(None, parts)) if parts and None not in parts else None
