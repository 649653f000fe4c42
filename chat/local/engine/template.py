"""Wrapping the prompt in a model's own chat template, with untrusted text kept apart from it."""

import re

from jinja2 import TemplateError
from llama_cpp.llama_chat_format import Jinja2ChatFormatter

from chat.local.backend import BackendError
from chat.local.engine.llama import Vocabulary
from chat.local.prompt import SYSTEM_MARK, USER_MARK


class Template:
    """The template is rendered once around placeholders, so no text from outside passes through it.

    With an adapter, the prefix ends where its invocation tokens begin, and the command follows
    the end of the user's turn at once: the adapter needs no assistant's header.
    """

    def __init__(self, source: str, vocabulary: Vocabulary, invocation: list[int]) -> None:
        self._vocabulary = vocabulary
        head, rest = _rendered(source, vocabulary).split(SYSTEM_MARK)
        self._head = vocabulary.template(head)
        if vocabulary.starts_with_bos and self._head[:1] != [vocabulary.bos]:
            self._head.insert(0, vocabulary.bos)
        self._middle, self._tail = (vocabulary.template(part) for part in rest.split(USER_MARK))
        self._invocation = invocation
        if invocation:
            if self._middle[-len(invocation) :] != invocation:
                raise BackendError("The adapter was trained for another model's chat template.")
            self._middle, self._tail = self._middle[: -len(invocation)], self._tail[:1]

    def prefix(self, prompt: str) -> list[int]:
        return self._head + self._vocabulary.text(prompt) + self._middle

    def opening(self, text: str) -> list[int]:
        """The beginning of a user's turn."""
        return self._invocation + self._vocabulary.text(text)

    def turn(self, user_message: str) -> list[int]:
        return self.opening(user_message) + self._tail


def _rendered(source: str, vocabulary: Vocabulary) -> str:
    if not source:
        raise BackendError("The model file has no chat template; choose a chat or instruct model.")
    with_system = [
        {"role": "system", "content": SYSTEM_MARK},
        {"role": "user", "content": USER_MARK},
    ]
    without = [{"role": "user", "content": f"{SYSTEM_MARK}\n\n{USER_MARK}"}]
    eos, bos = vocabulary.name(vocabulary.eos), vocabulary.name(vocabulary.bos)
    # Some templates refuse a system message, and some drop it.
    for messages in (with_system, without):
        try:
            formatter = Jinja2ChatFormatter(source, eos, bos)
            text = formatter(messages=messages, enable_thinking=False).prompt  # type: ignore[arg-type]
        except (TemplateError, ValueError):
            continue
        if re.findall(f"{SYSTEM_MARK}|{USER_MARK}", text) == [SYSTEM_MARK, USER_MARK]:
            return text
    raise BackendError("The model's chat template cannot be rendered with Parley's prompt.")
