"""llama-cpp-python's own chat API, on the same native build that Parley uses."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from llama_cpp import Llama

from chat.core.openai_client import Usage
from chat.evaluation.scoring import Json
from chat.local.backend import MAX_COMPLETION_TOKENS
from chat.local.engine.cores import usable_cores
from chat.local.engine.snapshots import shared_length

T = TypeVar("T")


class StockEngine:
    def __init__(self, model: Path, *, flash_attention: bool) -> None:
        cores = usable_cores()
        self._llama: Any = Llama(
            str(model),
            n_ctx=6144,
            n_threads=cores,
            n_threads_batch=cores,
            flash_attn=flash_attention,
            verbose=False,
        )

    def close(self) -> None:
        self._llama.close()

    def ask(
        self, messages: list[Json], schema: Json, read: Callable[[str], T]
    ) -> tuple[T | None, Usage]:
        """A grammar is slow, so it is used only for a second try after an unreadable reply."""
        before, started = self._tokens(), time.perf_counter()
        answer = None
        for form in (None, {"type": "json_object", "schema": schema}):
            reply = self._llama.create_chat_completion(
                messages, temperature=0, max_tokens=MAX_COMPLETION_TOKENS, response_format=form
            )
            try:
                answer = read(reply["choices"][0]["message"]["content"])
                break
            except (ValueError, LookupError, TypeError):
                continue
        seconds, counts = time.perf_counter() - started, reply["usage"]
        cached = min(shared_length(before, self._tokens()), counts["prompt_tokens"])
        return answer, Usage(counts["prompt_tokens"], cached, counts["completion_tokens"], seconds)

    def _tokens(self) -> list[int]:
        return list(self._llama.input_ids[: self._llama.n_tokens].tolist())
