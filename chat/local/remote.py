"""The backend for `PARLEY_LOCAL_URL`: llama-server, vLLM or Ollama. Imports no Django."""

import hashlib
import logging
import re
import threading
import time
from functools import lru_cache
from typing import Any

from chat.hosted.markers import neutralise
from chat.hosted.wire import Endpoint, NoResponse, Response, dig
from chat.local.backend import BackendError, Completion, Prefix
from chat.local.prompt import user_message as visitor_line
from chat.local.remote_grammar import GRAMMAR
from chat.local.remote_output import checked_commands

logger = logging.getLogger(__name__)

MAX_TOKENS = 200
MAX_PENDING = 16
PRIME_SECONDS = 300.0
"""A server may have to load the model, and then read the whole prompt on a CPU."""
TOKENIZE_SECONDS = 5.0

_NO_THINKING = {"chat_template_kwargs": {"enable_thinking": False}}
_VLLM_OPTIONS: dict[str, Any] = {"structured_outputs": {"grammar": GRAMMAR}, **_NO_THINKING}
# Ollama has no grammars, and ignores the fields that it does not know.
_OPTIONS: dict[str, Any] = {"grammar": GRAMMAR, "reasoning_effort": "none", **_NO_THINKING}
_OPTION_NAMES = {
    "grammar": "grammar",
    "structured_outputs": "structured.output|grammar",
    "reasoning_effort": "reasoning|think",
    "chat_template_kwargs": "chat_template_kwargs",
}
"""How a server's refusal refers to each option."""


class RemoteBackend:
    """Makes no call until it is used. An empty `model` is filled in by `prime`."""

    def __init__(self, url: str, model: str, timeout: float) -> None:
        self.model = model
        self._named_model = model
        self._timeout = timeout
        self._root = url.rstrip("/").removesuffix("/v1")
        self._endpoint = Endpoint(f"{self._root}/v1", key="none")
        self._options = _OPTIONS
        self._prompt: str | None = None
        self._pending = threading.BoundedSemaphore(MAX_PENDING)
        self._can_tokenize = True
        self._tokenize = lru_cache(maxsize=2048)(self._ask_token_count)

    def count_tokens(self, text: str) -> int:
        text = neutralise(text)
        if self._can_tokenize:
            try:
                return self._tokenize(self.model, text)
            except NoResponse:
                self._can_tokenize = False  # Until the next prime, not once for every line.
        return estimate_tokens(text)

    def prime(self, prompt: str) -> Prefix:
        system = neutralise(prompt)
        try:
            self._discover()
            seconds = max(self._timeout, PRIME_SECONDS)
            self._chat(system, visitor_line("hello"), 1, seconds)
            # Only a different message shows what the cache really shares.
            probe = self._chat(system, visitor_line("thanks"), 1, seconds).usage
            if probe.cached_tokens is None or probe.prompt_tokens is None:
                tokens = self.count_tokens(prompt)
            elif probe.cached_tokens < probe.prompt_tokens / 2:
                logger.warning("%s does not reuse the prompt, so replies are slow.", self.model)
                tokens = self.count_tokens(prompt)
            else:
                tokens = probe.cached_tokens
        finally:
            self._can_tokenize = True
        self._prompt = system
        return Prefix(tokens, hashlib.sha256(f"{self.model}\n{system}".encode()).hexdigest()[:16])

    def complete(self, user_message: str, message: str, seconds: float) -> Completion:
        if self._prompt is None:
            raise BackendError("The model server has not been given the prompt yet.")
        if not self._pending.acquire(blocking=False):
            raise BackendError(f"{MAX_PENDING} messages are already waiting for the model server.")
        started = time.monotonic()
        try:
            seconds = min(seconds, self._timeout)
            response = self._chat(self._prompt, neutralise(user_message), MAX_TOKENS, seconds)
        finally:
            self._pending.release()
        if response.finish_reason == "length":
            raise BackendError(f"{self.model} did not finish within {MAX_TOKENS} tokens.")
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
            seconds=time.monotonic() - started,
        )

    def _discover(self) -> None:
        """Asked at every prime, because the server may have been restarted with another model."""
        try:
            response = self._endpoint.get(f"{self._root}/v1/models", self._timeout)
        except NoResponse as error:
            raise BackendError(
                f"The server at PARLEY_LOCAL_URL did not answer: {error}."
            ) from error
        if response.error and not (self._named_model and response.status == 404):
            raise _refusal(response)
        first = dig(response.body, "data", 0)
        model = self._named_model or dig(first, "id")
        if not model or not isinstance(model, str):
            raise BackendError("The server at PARLEY_LOCAL_URL lists no model.")
        self.model = model
        self._options = _VLLM_OPTIONS if dig(first, "owned_by") == "vllm" else _OPTIONS

    def _chat(self, system: str, user: str, max_tokens: int, seconds: float) -> Response:
        deadline = time.monotonic() + seconds
        messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
        request = {
            "model": self.model,
            "messages": messages,
            "temperature": 0,
            "max_tokens": max_tokens,
        }
        options = self._options
        while True:
            try:
                response = self._endpoint.chat(request | options, deadline - time.monotonic())
            except NoResponse as error:
                # Not sent again: the server may still be working on it.
                raise BackendError(f"The model server did not answer: {error}.") from error
            if response.error is None:
                break
            named = [n for n in options if re.search(_OPTION_NAMES[n], response.error_text, re.I)]
            if response.status not in (400, 422) or not named:
                raise _refusal(response)
            logger.warning("The model server refuses %s, so calls go without.", ", ".join(named))
            self._options = options = {n: value for n, value in options.items() if n not in named}
        if dig(response.body, "choices", 0) is None:
            raise BackendError("The reply from PARLEY_LOCAL_URL is not a chat completion.")
        return response

    def _ask_token_count(self, model: str, text: str) -> int:
        # llama-server reads `content`, and vLLM `prompt`.
        request = {"content": text, "prompt": text, "add_special_tokens": False}
        request |= {"model": model} if model else {}
        seconds = min(self._timeout, TOKENIZE_SECONDS)
        tokens = dig(self._endpoint.post(f"{self._root}/tokenize", request, seconds).body, "tokens")
        if not isinstance(tokens, list):
            raise NoResponse("the server does not count tokens")
        return len(tokens)


def estimate_tokens(text: str) -> int:
    """On the high side: three small letters a token, and every other byte one of its own."""
    return len(re.findall(rb" ?[A-Za-z][a-z]{0,2}|.", text.encode(errors="replace"), re.DOTALL))


def _refusal(response: Response) -> BackendError:
    if dig(response.error, "type") == "exceed_context_size_error":
        return BackendError("The prompt does not fit the server's context; give it 4096 tokens.")
    return BackendError(f"The model server answered {response.status}: {response.error_text[:200]}")
