"""Greedy decoding under the command constraint, checking drafted tokens in the same batch."""

from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from chat.local.backend import BackendError
from chat.local.engine.constraint import Constraint, States
from chat.local.engine.drafts import draft
from chat.local.engine.llama import MAX_OUTPUTS, Llama, Logits, Read

_SHORTLIST = 64
_FIRST_DRAFT = 8


@dataclass
class Decoder:
    """Writes the reply to one message, behind the prompt that `sequence` already holds."""

    llama: Llama
    sequence: int
    start: int
    message: str
    constraint: Constraint
    limit: int
    """The most tokens that it may write."""
    drafting: bool

    def openings(self, logits: Logits) -> tuple[int, int, float]:
        """The two likeliest tokens that begin different verbs, and the first one's probability."""
        piece = self.llama.vocabulary.piece
        allowed = self._allowed(logits, self.constraint.start)
        best = next(allowed)
        other = next((t for t in allowed if piece(t).strip() != piece(best).strip()), best)
        return best, other, 1 / float(np.exp(logits - logits[best]).sum())

    def draft_of(self, verb: str) -> list[int]:
        """A guess at a whole reply, to be checked in the pass that reads the message."""
        text = f" {verb}".encode()
        tokens = self.llama.vocabulary.text(text.decode())
        tokens += self._guess(text, self.constraint.advance(self.constraint.start, text))
        return tokens[:_FIRST_DRAFT]

    def write(
        self, token: int, checked: Iterable[tuple[int, Logits]] = ()
    ) -> Generator[Read, list[Logits], tuple[str, int]]:
        """The commands that begin with this token, and how many tokens they took.

        `checked` holds drafted tokens that have been read already, each with the logits after it.
        """
        vocabulary, constraint = self.llama.vocabulary, self.constraint
        states, text, finished, count = constraint.start, b"", b"", 0
        pending = list(checked)
        while token not in vocabulary.endings and count < self.limit - 1:
            text += vocabulary.piece(token)
            states = constraint.advance(states, vocabulary.piece(token))
            count += 1
            if constraint.complete(states):
                finished = text
                if len(states) == 1:
                    break
            if not pending or pending[0][0] != token:
                tokens = [token, *self._guess(text, states)][: self.limit - count]
                at = self.start + count - 1
                if self.drafting:
                    self.llama.forget(self.sequence, at)
                logits = yield Read(self.sequence, at, tokens, len(tokens))
                pending = list(zip(tokens, logits, strict=True))
            token = next(self._allowed(pending.pop(0)[1], states))
        if self.llama.can_rewind:
            self.llama.forget(self.sequence, self.start)
        if not finished:
            raise BackendError("The local model wrote no whole command.")
        return finished.decode(), count + 1

    def _guess(self, text: bytes, states: States) -> list[int]:
        if not self.drafting:
            return []
        # A trailing space belongs to the token after it.
        forced = self.constraint.forced(states).rstrip(b" ")
        guess = forced.decode(errors="ignore")
        guess += draft((text + forced).decode(errors="ignore"), self.message)
        tokens = self.llama.vocabulary.text(guess) if guess else []
        return tokens[: MAX_OUTPUTS - 1]

    def _allowed(self, logits: Logits, states: States) -> Iterator[int]:
        """The tokens that may come next, likeliest first."""
        vocabulary, constraint = self.llama.vocabulary, self.constraint
        for token in _ranked(logits):
            piece = vocabulary.piece(token)
            if token in vocabulary.endings:
                if constraint.complete(states):
                    yield token
            elif piece and constraint.advance(states, piece):
                yield token
        raise BackendError("The model's vocabulary cannot spell a command.")


def _ranked(logits: Logits) -> Iterator[int]:
    """Sorts only as much of the vocabulary as is asked for. A token may come up twice."""
    yield int(logits.argmax())
    shortlist = np.argpartition(logits, -_SHORTLIST)[-_SHORTLIST:]
    yield from shortlist[np.argsort(-logits[shortlist])].tolist()
    yield from np.argsort(-logits).tolist()
