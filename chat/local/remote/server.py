"""What llama-server, vLLM and Ollama each want to be sent."""

import logging
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from chat.core.disconnects import Gone
from chat.core.openai_client import Abandoned, Endpoint, NoResponse, Response, TimedOut, dig
from chat.local.backend import BackendError
from chat.local.prompt import SYSTEM_MARK, USER_MARK
from chat.local.remote.grammar import GRAMMAR

logger = logging.getLogger(__name__)

NO_KEY = "none"
"""The client insists on sending one."""
KEY_REFUSED = "The server at PARLEY_LOCAL_URL wants a key, and PARLEY_LOCAL_KEY does not hold it."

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


@dataclass(frozen=True)
class Template:
    head: str
    middle: str
    tail: str


class ModelChoice:
    """Which of a server's models a store uses when the operator has named none.

    Ollama lists its newest model first, so the first one chosen is noted in the data folder.
    """

    def __init__(self, url: str, folder: Path | None) -> None:
        self._url, self._model = url, ""
        self._note = folder / "server-model" if folder else None
        if self._note and self._note.exists():
            noted_url, _, model = self._note.read_text("utf-8", "replace").partition("\n")
            self._model = model if noted_url == url else ""

    def among(self, listed: Sequence[str]) -> str:
        if not listed:
            raise BackendError("The server at PARLEY_LOCAL_URL lists no model.")
        if self._model in listed:
            return self._model
        if self._model and len(listed) > 1:
            raise BackendError(
                f"The server at PARLEY_LOCAL_URL no longer has {self._model}. Bring it back, or"
                f" set PARLEY_LOCAL_MODEL to one of: {', '.join(listed)[:200]}."
            )
        return listed[0]

    def keep(self, model: str) -> None:
        if model == self._model:
            return
        if self._model:
            logger.warning("The model server now has only %s, not %s.", model, self._model)
        if self._note:
            self._note.write_text(f"{self._url}\n{model}", "utf-8")
        self._model = model


class Server:
    def __init__(
        self, url: str, model: str, timeout: float, *, key: str = "", folder: Path | None = None
    ) -> None:
        self.model = self._named_model = model
        self._timeout = timeout
        self._root = root_of(url)
        self._choice = ModelChoice(self._root, folder)
        self._endpoint = Endpoint(f"{self._root}/v1", key=key or NO_KEY)
        self._key = key
        self._options = _OPTIONS
        self._is_llama_server = False
        self._template: Template | None = None

    def discover(self) -> None:
        """Finds out what runs there now: it may have been restarted with another model."""
        listing = self._models()
        self.model = self._named_model or self._choice.among(listing.model_names)
        first = dig(listing.body, "data", 0)
        self._options = _VLLM_OPTIONS if dig(first, "owned_by") == "vllm" else _OPTIONS
        self._is_llama_server = dig(first, "owned_by") == "llamacpp"
        self._template = self._adapter_template() if self._is_llama_server else None

    def has_restarted(self) -> bool:
        """Costs the model nothing. Only llama-server can say yes. Raises if the server is down."""
        self._models()
        if not self._is_llama_server:
            return False
        try:
            slots = self._endpoint.get(f"{self._root}/slots", self._timeout).body
        except NoResponse:
            return False  # It lists its slots only between two batches.
        return isinstance(slots, list) and all(dig(slot, "id_task") is None for slot in slots)

    def ask(
        self, system: str, user: str, max_tokens: int, seconds: float, gone: Gone = lambda: False
    ) -> Response:
        request = {"model": self.model, "temperature": 0, "max_tokens": max_tokens}
        try:
            if template := self._template:
                prompt = template.head + system + template.middle + user + template.tail
                response = self._continue(request | {"prompt": prompt}, seconds, gone)
            else:
                response = self._chat(
                    request | {"messages": _messages(system, user)}, seconds, gone
                )
        except Abandoned:
            # Its connection is closed, which is how a server is told to stop.
            raise BackendError("The visitor has left.", "left") from None
        except NoResponse as error:
            # Not sent again: the server may still be working on it.
            cause = "timeout" if isinstance(error, TimedOut) else "error"
            raise BackendError(f"The model server did not answer: {error}.", cause) from error
        if dig(response.body, "choices", 0) is None:
            raise BackendError("The reply from PARLEY_LOCAL_URL is not a chat completion.")
        if not self._named_model:
            # Only now, because what was listed first may be a model that cannot chat.
            self._choice.keep(self.model)
        return response

    def count_tokens(self, model: str, text: str, seconds: float) -> int:
        # llama-server reads `content`, and vLLM `prompt`.
        request = {"content": text, "prompt": text, "add_special_tokens": False}
        request |= {"model": model} if model else {}
        tokens = dig(self._endpoint.post(f"{self._root}/tokenize", request, seconds).body, "tokens")
        if not isinstance(tokens, list):
            raise NoResponse("the server does not count tokens")
        return len(tokens)

    def _models(self) -> Response:
        response = self._fetch("/v1/models")
        if response.error and not (self._named_model and response.status == 404):
            raise self._refusal(response)
        return response

    def _adapter_template(self) -> Template | None:
        """Our adapter writes straight after the visitor's turn, with no assistant's header."""
        if not dig(self._fetch("/lora-adapters").body, 0, "alora_invocation_tokens"):
            return None
        request = {"messages": _messages(SYSTEM_MARK, USER_MARK), "add_generation_prompt": False}
        prompt = str(dig(self._fetch("/apply-template", request).body, "prompt")).rstrip()
        if not (parts := re.fullmatch(f"(.*){SYSTEM_MARK}(.*){USER_MARK}(.*)", prompt, re.DOTALL)):
            raise BackendError("The server's chat template drops the prompt or the message.")
        return Template(*parts.groups())

    def _fetch(self, path: str, request: dict[str, Any] | None = None) -> Response:
        try:
            if request:
                return self._endpoint.post(self._root + path, request, self._timeout)
            return self._endpoint.get(self._root + path, self._timeout)
        except NoResponse as error:
            raise BackendError(
                f"The server at PARLEY_LOCAL_URL did not answer: {error}."
            ) from error

    def _continue(self, request: dict[str, Any], seconds: float, gone: Gone) -> Response:
        url = f"{self._root}/v1/completions"
        response = self._endpoint.post(url, request | {"grammar": GRAMMAR}, seconds, gone)
        if response.error:
            raise self._refusal(response)
        if not isinstance(choice := dig(response.body, "choices", 0), dict):
            return response
        as_chat = choice | {"message": {"content": choice.get("text")}}
        return replace(response, body=response.body | {"choices": [as_chat]})

    def _chat(self, request: dict[str, Any], seconds: float, gone: Gone) -> Response:
        deadline = time.monotonic() + seconds
        options = self._options
        while True:
            response = self._endpoint.chat(request | options, deadline - time.monotonic(), gone)
            if response.error is None:
                return response
            named = [n for n in options if re.search(_OPTION_NAMES[n], response.error_text, re.I)]
            if response.status not in (400, 422) or not named:
                raise self._refusal(response)
            logger.warning("The model server refuses %s, so calls go without.", ", ".join(named))
            self._options = options = {n: value for n, value in options.items() if n not in named}

    def _refusal(self, response: Response) -> BackendError:
        if response.status == 401:
            return BackendError(KEY_REFUSED)
        if dig(response.error, "type") == "exceed_context_size_error":
            return BackendError(
                "The prompt does not fit the server's context; give it 4096 tokens."
            )
        text = response.error_text.replace(self._key, "[key]") if self._key else response.error_text
        return BackendError(f"The model server answered {response.status}: {text[:200]}")


def root_of(url: str) -> str:
    return url.rstrip("/").removesuffix("/v1")


def _messages(system: str, user: str) -> list[dict[str, str]]:
    return [{"role": "system", "content": system}, {"role": "user", "content": user}]
