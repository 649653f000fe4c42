"""Train the adapter: python -m training.train --out FILE.gguf --people FOLDER"""

import argparse
import random
import time
from collections import Counter, deque
from collections.abc import Iterator
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from chat.local.commands import Command, render
from chat.local.prompt import Catalog, local_prompt
from chat.local.signature import BASE_MODEL_KEY, SIGNATURE_KEY, signature
from chat.local.weights.conversion import write_adapter
from chat.local.weights.download import download_checkpoint
from chat.local.weights.files import DEFAULT_MODEL
from training.network import KeysAndValues, Network
from training.packing import Example, Pack, pack
from training.people import read_people
from training.placeholders import draw
from training.rows import Row, read_rows
from training.scenes import Scene, random_catalog, staged

RANK, ALPHA, WARM_UP, CHECKPOINT_SECONDS = 8, 16.0, 30, 120
CATALOG_SIZES = (0, 1, 2, 28, 3, 4, 6, 12, 2, 60)
"""Mostly small, since attention to a long prefix is a large part of a step's cost."""
DECAY_SHARE = 0.6
COMMON = 150
"""What so many rows teach needs no extra turns."""
MISS_LOSS, RETURN_STEPS, MOST_RETURNS = 0.5, 40, 3
"""A row whose label is wrong is missed every time, so it must not come back for ever."""
FULL_TURN_SHARE = 0.06
"""The engine stops at the end of the user's turn; a chat server adds the assistant's header."""
SYSTEM, USER, END = "<|im_start|>system\n", "<|im_start|>user\n", "<|im_end|>"
ASSISTANT = "\n<|im_start|>assistant\n"


class Lessons:
    """Turns scenes into token sequences behind the real prompt."""

    def __init__(self, folder: Path) -> None:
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

    def __init__(self, lessons: Lessons, rows: list[Row], options: argparse.Namespace) -> None:
        self.lessons, self.options = lessons, options
        chance, self.order = random.Random(options.seed), list[Row]()
        repeats = list(zip(rows, _repeats(rows), strict=True))
        while len(self.order) < options.steps * options.batch:
            epoch = [row for row, times in repeats for _ in range(int(times + chance.random()))]
            self.order += chance.sample(epoch, len(epoch))
        self.missed: deque[tuple[int, Row]] = deque()
        self.misses = Counter[Row]()

    def at(self, step: int) -> tuple[list[Row], Pack]:
        chance, size = random.Random(f"{self.options.seed}-{step}"), self.options.batch
        rows = self.order[step * size : (step + 1) * size]
        for place in range(size // 3):
            if self.missed and self.missed[0][0] + RETURN_STEPS <= step:
                rows[place] = self.missed.popleft()[1]
        examples = [
            self.lessons.example(
                staged(row, chance), whole=row.whole, full_turn=chance.random() < FULL_TURN_SHARE
            )
            for row in rows
        ]
        return rows, pack(examples)

    def note_miss(self, step: int, row: Row) -> None:
        self.misses[row] += 1
        if self.misses[row] <= MOST_RETURNS:
            self.missed.append((step, row))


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
        return 0.25 if row.source == "people/questions" else 0.2
    if "{" in row.message or "" not in row.subjects:
        return 1.1
    return 0.55 if "|" in row.label else 0.3


def predict(network: Network, batch: Pack, prefix: KeysAndValues) -> Tensor:
    return network.logits(batch.tokens, batch.depths, batch.visibility(), prefix, batch.outputs)


def validate(network: Network, lessons: Lessons, rows: list[Row], size: int) -> None:
    """Score unseen messages behind an unseen catalog, and show those with a wrong verb."""
    chance, counts = random.Random(0), Counter[tuple[str, str]]()
    prefix = network.read_prefix(lessons.prefix(random_catalog(30, chance)))
    for start in range(0, len(rows), size):
        some = [(row, staged(row, chance, as_written=True)) for row in rows[start : start + size]]
        batch = pack([lessons.example(scene, whole=row.whole) for row, scene in some])
        with torch.no_grad():
            guesses = predict(network, batch, prefix).argmax(-1).cpu()
        rights = (guesses == torch.tensor(batch.targets)).split(batch.lengths)
        for (row, scene), right, guess in zip(
            some, rights, guesses.split(batch.lengths), strict=True
        ):
            folder = (
                row.source if row.source.startswith("people/") else Path(row.source).parent.name
            )
            for name, holds in {"rows": True, "verb": right[0], "whole": right.all()}.items():
                counts[folder, name] += int(holds)
            if not right.all():
                wrote = lessons.tokenizer.decode(guess.tolist())
                print(f"Missed {scene.user_message!r}: {render(scene.commands)!r}, {wrote!r}")
    for folder in sorted({folder for folder, _ in counts}):
        total, verbs, whole = (counts[folder, name] for name in ("rows", "verb", "whole"))
        print(f"Validation, {folder}, of {total}: first verb right {verbs}, every token {whole}.")


def train(network: Network, lessons: Lessons, rows: list[Row], options: argparse.Namespace) -> None:
    chance, steps = random.Random(options.seed), options.steps
    catalogs = (random_catalog(size, chance) for size in CATALOG_SIZES)
    prefixes = [network.read_prefix(lessons.prefix(catalog)) for catalog in catalogs]
    parameters = network.parameters()
    optimiser = torch.optim.AdamW(parameters, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    checkpoint, first = options.out.with_suffix(".checkpoint"), 0
    if checkpoint.exists():
        first, saved, state = torch.load(checkpoint)
        optimiser.load_state_dict(state)
        for parameter, value in zip(parameters, saved, strict=True):
            parameter.data.copy_(value)
    batches = Batches(lessons, rows, options)
    started = saved_at = time.monotonic()
    losses = []
    for step in range(first, steps):
        taught, batch = batches.at(step)
        logits = predict(network, batch, prefixes[step % len(prefixes)])
        # The verb decides most of a reply, yet is one token among many.
        weights = [w for length in batch.lengths for w in [2.0] + [1.0] * (length - 1)]
        targets = torch.tensor(batch.targets, device=network.device)
        loss = functional.cross_entropy(logits, targets, reduction="none")
        for row, its_loss in zip(taught, loss.detach().cpu().split(batch.lengths), strict=True):
            if its_loss.max() > MISS_LOSS:
                batches.note_miss(step, row)
        loss = (loss * torch.tensor(weights, device=loss.device)).sum() / (8 * options.batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        pace = min((step + 1) / WARM_UP, 1, (steps - step) / (DECAY_SHARE * steps))
        optimiser.param_groups[0]["lr"] = options.rate * pace
        optimiser.step()
        optimiser.zero_grad()
        losses.append(loss.detach())
        if time.monotonic() - saved_at > CHECKPOINT_SECONDS:
            partial, saved_at = checkpoint.with_suffix(".partial"), time.monotonic()
            torch.save((step + 1, parameters, optimiser.state_dict()), partial)
            partial.replace(checkpoint)
        if (step + 1) % 20 == 0:
            seconds, mean = time.monotonic() - started, sum(losses[-20:]) / len(losses[-20:])
            print(f"Step {step + 1} of {steps}: loss {mean:.3f}, {seconds:.0f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--people", type=Path, help="a folder of people's own messages")
    parser.add_argument("--model", default=DEFAULT_MODEL, help="a Hugging Face name or a folder")
    parser.add_argument("--start-from", type=Path, nargs="+", default=[], help="adapters, averaged")
    parser.add_argument("--keep", type=float, default=0.5, help="their share in the result")
    parser.add_argument("--steps", type=int, default=1400)
    parser.add_argument("--batch", type=int, default=14)
    parser.add_argument("--rate", type=float, default=7e-4)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    torch.manual_seed(options.seed)
    torch.set_flush_denormal(True)
    if not (folder := Path(options.model)).is_dir():
        folder = download_checkpoint(options.model, Path("build") / folder.name)
    network = Network(folder, RANK, ALPHA, "cuda" if torch.cuda.is_available() else "cpu")
    for count, adapter in enumerate(options.start_from, 1):
        network.move_to(adapter, 1 / count)
    start = [parameter.detach().clone() for parameter in network.parameters()]
    lessons = Lessons(folder)
    rows = read_rows() + (read_people(options.people) if options.people else [])
    train(network, lessons, [row for row in rows if not row.held_out], options)
    for parameter, kept in zip(network.parameters(), start, strict=True):
        parameter.data.lerp_(kept, options.keep if options.start_from else 0)
    write_adapter(
        network.matrices(),
        network.config,
        options.out,
        alpha=ALPHA,
        invocation=lessons.marker(USER),
        notes={SIGNATURE_KEY: signature(), BASE_MODEL_KEY: options.model},
    )
    options.out.with_suffix(".checkpoint").unlink(missing_ok=True)
    validate(network, lessons, [row for row in rows if row.held_out], options.batch)


if __name__ == "__main__":
    main()
