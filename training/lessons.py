"""Which rows each step of training gets, and their tokens."""

import os
import random
from collections import Counter, deque
from collections.abc import Iterator
from functools import cache
from multiprocessing import get_context
from multiprocessing.pool import AsyncResult
from pathlib import Path

from tokenizers import Tokenizer

from chat.local.commands import Command, render
from chat.local.prompt import Catalog, local_prompt
from training.packing import Example, Packs, pack
from training.placeholders import draw
from training.rows import Row
from training.scenes import Scene, staged

COMMON = 150
"""What so many rows teach needs no extra turns."""
RETURN_STEPS, MOST_RETURNS = 40, 3
"""A row whose label is wrong is missed every time, so it must not come back for ever."""
FULL_TURN_SHARE = 0.06
"""The engine stops at the end of the user's turn; a chat server adds the assistant's header."""
SYSTEM, USER, END = "<|im_start|>system\n", "<|im_start|>user\n", "<|im_end|>"
ASSISTANT = "\n<|im_start|>assistant\n"


class Lessons:
    """Turns scenes into token sequences behind the real prompt."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()

    def marker(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text).ids)

    def text(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, encode_special_tokens=True).ids)

    def prefix(self, catalog: Catalog) -> list[int]:
        prompt = local_prompt(catalog, lambda text: len(self.text(text)))
        return self.marker(SYSTEM) + self.text(prompt) + self.marker(f"{END}\n")

    def example(self, scene: Scene, *, whole: bool, full_turn: bool = False) -> Example:
        tail = self.marker(END + ASSISTANT * full_turn)
        question = self.marker(USER) + self.text(scene.user_message) + tail
        return Example(question, self.text(render(scene.commands)) + self.marker(END) * whole)


class Batches:
    """The rows in turn, among which those that the model missed come back, newly drawn."""

    def __init__(self, folder: Path, order: list[Row], size: int, seed: int) -> None:
        self.folder, self.order, self.size, self.seed = folder, order, size, seed
        self.steps = len(order) // size
        self.missed: deque[tuple[int, Row]] = deque()
        self.misses = Counter[Row]()

    def starting_at(self, first: int) -> Iterator[tuple[list[Row], Packs]]:
        """Other processes stage the next steps meanwhile, since a GPU outruns one."""
        ahead: deque[tuple[list[Row], AsyncResult[Packs]]] = deque()
        workers = min(os.cpu_count() or 1, 12)
        with get_context("spawn").Pool(workers) as pool:
            for step in range(first, self.steps):
                for later in range(step + len(ahead), min(step + 2 * workers, self.steps)):
                    rows, seed = self._rows(later), f"{self.seed}-{later}"
                    ahead.append((rows, pool.apply_async(_staged, (self.folder, rows, seed))))
                rows, packs = ahead.popleft()
                yield rows, packs.get()

    def note_miss(self, step: int, row: Row) -> None:
        self.misses[row] += 1
        if self.misses[row] <= MOST_RETURNS:
            self.missed.append((step, row))

    def _rows(self, step: int) -> list[Row]:
        rows = self.order[step * self.size : (step + 1) * self.size]
        for place in range(self.size // 3):
            if self.missed and self.missed[0][0] + RETURN_STEPS <= step:
                rows[place] = self.missed.popleft()[1]
        return rows


_lessons_in = cache(Lessons)


def _staged(folder: Path, rows: list[Row], seed: str) -> Packs:
    lessons, chance = _lessons_in(folder), random.Random(seed)
    examples = [
        lessons.example(
            staged(row, chance), whole=row.whole, full_turn=chance.random() < FULL_TURN_SHARE
        )
        for row in rows
    ]
    return pack(examples)


def drawn(
    rows: list[Row], stressed: list[tuple[list[Row], float]], count: int, seed: int
) -> list[Row]:
    """So many rows, shuffled. Each stressed set has its share of them, and `rows` the rest."""
    chance = random.Random(seed)

    def take(some: list[Row], times: list[float], wanted: int) -> list[Row]:
        taken: list[Row] = []
        while len(taken) < wanted:
            turns = zip(some, times, strict=True)
            epoch = [row for row, each in turns for _ in range(int(each + chance.random()))]
            taken += chance.sample(epoch, len(epoch))
        return taken[:wanted]

    order = [r for some, share in stressed for r in take(some, [1] * len(some), int(share * count))]
    order += take(rows, _repeats(rows), count - len(order))
    return chance.sample(order, count)


def _repeats(rows: list[Row]) -> list[float]:
    """Times in an epoch. A row teaches more if its verb, a role or a choice is rare."""
    values = draw(random.Random(0))
    taught = [{lesson for c in row.filled(values)[1] for lesson in _lessons(c)} for row in rows]
    counts = Counter(lesson for lessons in taught for lesson in lessons)
    rarities = ((COMMON / min(map(counts.__getitem__, lessons))) ** 0.5 for lessons in taught)
    return [_share(row) * min(max(r, 1), 2.5) for row, r in zip(rows, rarities, strict=True)]


def _lessons(command: Command) -> Iterator[object]:
    yield command.verb
    for part, value in command.parts():
        is_choice = not part.takes
        yield (part.field, tuple(part.sets.items()), value if is_choice else "")


def _share(row: Row) -> float:
    """Rows that lean on a context, or have spans to label, teach most."""
    if row.source.startswith("people/"):
        return 0.45
    return 1 if "{" in row.message or "|" in row.label or "" not in row.subjects else 0.6
