"""The built-in backend: one llama.cpp context, and one prefix for everyone. Imports no Django."""

import re
from pathlib import Path

from chat.actions import KINDS
from chat.local.backend import (
    ANYONE,
    MAX_COMPLETION_TOKENS,
    BackendError,
    Completion,
    Prefix,
    Sender,
    Workload,
)
from chat.local.commands import TYPES
from chat.local.engine.constraint import Constraint
from chat.local.engine.decoding import Decoder
from chat.local.engine.drafts import likeliest_verb
from chat.local.engine.llama import Llama, Read
from chat.local.engine.queue import SEATS, Job, Work
from chat.local.engine.scheduler import Scheduler
from chat.local.engine.shared_prefix import FIRST_OPENING, SharedPrefix
from chat.local.engine.snapshots import Snapshots
from chat.local.engine.template import Template
from chat.local.prompt import MAX_PROMPT_TOKENS, OPENINGS

MAX_TURN_TOKENS = 640
UNSURE_BELOW = 0.65
HARMLESS_UNSURE_BELOW = 0.4
"""A wrong search costs a visitor less than a question would; a wrong restyle or form does not."""
_OWN_TOKENS = 56
"""The most that a reply holds beyond what it copies from the message."""
_VISITORS_CELLS = MAX_TURN_TOKENS + MAX_COMPLETION_TOKENS
_OPENINGS_CELLS = 64
_CONTEXT = 2 * MAX_PROMPT_TOKENS + _OPENINGS_CELLS + _VISITORS_CELLS
_FIRST_SEAT = FIRST_OPENING + len(OPENINGS)


class Engine:
    def __init__(
        self,
        model: Path,
        adapter: Path | None = None,
        *,
        threads: int,
        kernels: Path | None = None,
        snapshots: Path | None = None,
        drafting: bool = True,
    ) -> None:
        seats = range(_FIRST_SEAT, _FIRST_SEAT + SEATS)
        llama = Llama(
            model, adapter, threads=threads, context=_CONTEXT, sequences=seats.stop, kernels=kernels
        )
        self._llama, self.vocabulary, self._adapted = llama, llama.vocabulary, adapter is not None
        self.drafting = drafting and llama.can_rewind
        try:
            self.template = Template(llama.chat_template, llama.vocabulary, llama.invocation)
        except BackendError:
            llama.close()
            raise
        self._scheduler = Scheduler(llama, seats, _VISITORS_CELLS)
        self._prefix = SharedPrefix(
            llama,
            self._scheduler,
            [self.template.opening(opening) for opening in OPENINGS],
            Snapshots(snapshots, llama.identity) if snapshots else None,
        )

    @property
    def prefix(self) -> list[int]:
        return self._prefix.tokens

    def close(self) -> None:
        self._scheduler.close()
        self._llama.close()

    def count_tokens(self, text: str) -> int:
        return len(self.vocabulary.text(text))

    def prime(self, prompt: str) -> Prefix:
        return self._prefix.replace(self.template.prefix(prompt))

    def check(self) -> None:
        self._prefix.tend()

    def is_stuck(self) -> bool:
        return self._scheduler.is_stuck()

    def workload(self) -> Workload:
        return self._scheduler.workload()

    def complete(
        self, user_message: str, message: str, seconds: float, sender: Sender = ANYONE
    ) -> Completion:
        turn = self.template.turn(user_message)
        if len(turn) > MAX_TURN_TOKENS:
            raise BackendError("The message is too long for the local model.", "length")
        refs = tuple(dict.fromkeys(re.findall(r"\bL[0-9]{1,9}\b", user_message)))
        limit = min(MAX_COMPLETION_TOKENS, len(turn) + _OWN_TOKENS)
        constraint = Constraint(message, refs)

        def begin(sequence: int) -> Work:
            cached = self._prefix.share(turn, sequence)
            base = len(self.prefix)
            end = base + len(turn)
            decoder = Decoder(self._llama, sequence, end, message, constraint, limit, self.drafting)
            # A wrong guess is wasted work, which only a visitor who is alone can spare.
            guesses = self.drafting and self._adapted and self.workload() == Workload(0, 0)
            guess = decoder.draft_of(likeliest_verb(user_message, message)) if guesses else []
            fresh = Read(sequence, cached, turn[cached - base :] + guess, 1 + len(guess))
            return self._answer(fresh, guess, decoder)

        return self._scheduler.answer(Job(begin, len(turn), len(turn) + limit, seconds, sender))

    def _answer(self, fresh: Read, guess: list[int], decoder: Decoder) -> Work:
        logits, *after = yield fresh
        best, second, confidence = decoder.openings(logits)
        text, written = yield from decoder.write(best, zip(guess, after, strict=True))
        rival, extra = "", 0
        # Only an adapter's probabilities mean much, and only its verbs open with a telling token.
        other = self.vocabulary.piece(second).decode(errors="ignore").strip()
        if self._adapted and self._llama.can_rewind and _is_torn(text, other, confidence):
            rival, extra = yield from decoder.write(second)
        return Completion(
            text=text,
            prompt_tokens=decoder.start,
            cached_tokens=fresh.start,
            completion_tokens=written + extra,
            seconds=0,  # The scheduler times it.
            confidence=confidence,
            rival=rival,
        )


def _is_torn(text: str, other_opening: str, confidence: float) -> bool:
    """Whether to write the second reading too, for the visitor to pick."""
    if not KINDS[TYPES[text.split()[0]]].harmless:
        return confidence < UNSURE_BELOW
    others = (KINDS[kind] for verb, kind in TYPES.items() if verb.startswith(other_opening))
    return confidence < HARMLESS_UNSURE_BELOW and not all(kind.harmless for kind in others)
