from collections.abc import Sequence
from typing import Any, Protocol

Statement = tuple[str, Sequence[Any]]


class Dialect(Protocol):
    """One database's SQL for the word index. Words hold only letters and digits."""

    is_installed: str
    install: Sequence[str]
    lift_triggers: Sequence[str]

    def containing(self, phrases: Sequence[Sequence[str]], titles_only: bool) -> Statement: ...

    def known_words(self, words: list[str]) -> Statement: ...

    def title_words_from(self, letter: str) -> Statement: ...

    def id_list(self, ids: list[int]) -> Statement: ...
