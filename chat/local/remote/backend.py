"""Keeping a model server primed, and asking it."""

import hashlib
import logging
import operator
import re
import time
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile
from pathlib import Path

from chat.core.openai_client import NoResponse, Usage
from chat.language.markers import neutralise
from chat.local.backend import (
    ANYONE,
    MAX_COMPLETION_TOKENS,
    BackendError,
    Completion,
    Prefix,
    Sender,
    Workload,
)
from chat.local.prompt import user_message as visitor_line
from chat.local.remote.output import checked_commands
from chat.local.remote.queue import Queue
from chat.local.remote.server import Server

logger = logging.getLogger(__name__)

PRIME_SECONDS = 300.0
"""A server may have to load the model, and then read the whole prompt on a CPU."""
TOKENIZE_SECONDS = 5.0
CHECK_SECONDS = 2.0
LINES_A_STEP = 6
IDLE_SECONDS = 60.0
"""After this long without a message the prompt is sent again, in case the server dropped it."""


class RemoteBackend:
    """Makes no call until it is used. An empty `model` is chosen by `prime`, noted in `folder`."""

    def __init__(
        self,
        url: str,
        model: str,
        timeout: float,
        clock: Callable[[], float] = time.monotonic,
        *,
        key: str = "",
        folder: Path | None = None,
    ) -> None:
        self._server = Server(url, model, timeout, key=key, folder=folder)
        self._timeout, self._clock = timeout, clock
        self._queue = Queue(clock)
        self._prompt: str | None = None
        self._prefix: Prefix | None = None
        self._lost = False
        self._caches = False
        self._checked = self._used = clock()
        self._can_tokenize = True
        self._tokenize = lru_cache(maxsize=2048)(self._server.count_tokens)

    @property
    def model(self) -> str:
        return self._server.model

    def count_tokens(self, text: str) -> int:
        text = neutralise(text)
        if self._can_tokenize:
            try:
                return self._tokenize(self.model, text, min(self._timeout, TOKENIZE_SECONDS))
            except NoResponse:
                self._can_tokenize = False  # Until the next prime, not once for every line.
        return estimate_tokens(text)

    def prime(self, prompt: str) -> Prefix:
        system, previous = neutralise(prompt), self._prompt
        try:
            self._server.discover()
            fingerprint = hashlib.sha256(f"{self.model}\n{system}".encode()).hexdigest()[:16]
            if self._prefix and self._prefix.fingerprint == fingerprint and not self._lost:
                self.check()
                return replace(self._prefix, read_tokens=0)
            read = self._read_changes(system)
            # Only a different message shows what the cache really shares.
            probe = self._read(system, "thanks")
            self._caches = _was_reused(probe) is True
            if _was_reused(probe) is False:
                logger.warning("%s does not reuse the prompt, so replies are slow.", self.model)
            tokens = (self._caches and probe.cached_tokens) or self.count_tokens(prompt)
        except BackendError:
            # The server may now hold a part of either prompt.
            self._prompt, self._prefix = previous, None
            raise
        finally:
            self._can_tokenize = True
        self._prompt, self._lost = system, False
        self._prefix = Prefix(tokens, fingerprint, read_tokens=min(read, tokens) or None)
        return self._prefix

    def check(self) -> None:
        """Restores the cache if the server lost it, and raises for as long as it cannot answer."""
        if self._prompt is None or not (self._lost or self._since(self._checked) >= CHECK_SECONDS):
            return
        self._checked = self._clock()
        try:
            if self._lost:
                self._server.discover()
                self._read(self._prompt)
            elif self._server.has_restarted():
                raise BackendError("The model server was restarted, and must read the prompt.")
            elif self._since(self._used) >= IDLE_SECONDS:
                self._note_miss(self._read(self._prompt))
        except BackendError:
            self._lost = True
            raise
        self._lost = False

    def is_stuck(self) -> bool:
        return False  # Every call has a deadline.

    def workload(self) -> Workload:
        """Each is sent at once, and which of them the server keeps waiting is its own affair."""
        return Workload(active=len(self._queue))

    def complete(
        self, user_message: str, message: str, seconds: float, sender: Sender = ANYONE
    ) -> Completion:
        if self._prompt is None or self._lost:
            raise BackendError("The model server has not been given the prompt yet.", "loading")
        started, seconds = self._clock(), min(seconds, self._timeout)
        with self._queue.place(seconds, sender):
            response = self._server.ask(
                self._prompt, neutralise(user_message), MAX_COMPLETION_TOKENS, seconds, sender.gone
            )
        self._used = self._clock()
        if response.finish_reason == "length":
            raise BackendError(
                f"{self.model} did not finish within {MAX_COMPLETION_TOKENS} tokens."
            )
        try:
            text = checked_commands(response.content, message)
        except ValueError as error:
            raise BackendError(f"{self.model} wrote no valid commands. {error}") from error
        usage = response.usage
        return Completion(
            text=text,
            prompt_tokens=usage.prompt_tokens,
            cached_tokens=usage.cached_tokens,
            completion_tokens=usage.completion_tokens,
            seconds=self._since(started),
        )

    def _read_changes(self, system: str) -> int:
        """Gives the number of tokens read, as far as the server tells."""
        if self._prompt is None or self._lost or not self._caches:
            return _fresh_tokens(self._read(system))
        read = 0
        # The server holds one prompt, so visitors share each step instead of undoing it.
        for step in _steps(self._prompt, system):
            self._prompt = step
            read += _fresh_tokens(self._read(step))
        return read

    def _read(self, system: str, message: str = "hello") -> Usage:
        seconds = max(self._timeout, PRIME_SECONDS)
        usage = self._server.ask(system, visitor_line(message), 1, seconds).usage
        self._used = self._clock()
        return usage

    def _note_miss(self, usage: Usage) -> None:
        if self._caches and _was_reused(usage) is False:
            logger.warning("The model server had dropped the prompt, and has read it again.")

    def _since(self, moment: float) -> float:
        return self._clock() - moment


def estimate_tokens(text: str) -> int:
    """On the high side: three small letters a token, and every other byte one of its own."""
    return len(re.findall(rb" ?[A-Za-z][a-z]{0,2}|.", text.encode(errors="replace"), re.DOTALL))


def _was_reused(usage: Usage) -> bool | None:
    """None where the server does not say, which must never be taken for a miss."""
    if usage.cached_tokens is None or usage.prompt_tokens is None:
        return None
    return usage.cached_tokens >= usage.prompt_tokens / 2


def _fresh_tokens(usage: Usage) -> int:
    return max((usage.prompt_tokens or 0) - (usage.cached_tokens or 0), 0)


def _steps(old: str, new: str) -> list[str]:
    """Ever longer beginnings of the new prompt. Each is a whole prompt, with fewer listings."""
    lines = new.split("\n")
    shared = sum(takewhile(bool, map(operator.eq, old.split("\n"), lines)))
    ends = range(shared + LINES_A_STEP, len(lines), LINES_A_STEP)
    return [*("\n".join(lines[:end]) for end in ends), new]
