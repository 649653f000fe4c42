"""Train the adapter: python -m training.train --out FILE.gguf --people FOLDER"""

import argparse
import random
import time
from collections import Counter
from pathlib import Path

import torch
from torch.nn import functional

from chat.local.commands import render
from chat.local.signature import BASE_MODEL_KEY, SIGNATURE_KEY, signature
from chat.local.weights.conversion import write_adapter
from chat.local.weights.download import download_checkpoint
from chat.local.weights.files import DEFAULT_MODEL
from training.lessons import USER, Batches, Lessons, drawn
from training.network import KeysAndValues, Network
from training.packing import pack
from training.people import read_people
from training.rows import Row, read_rows
from training.scenes import random_catalog, staged

RANK, ALPHA, WARM_UP, CHECKPOINT_SECONDS = 8, 16.0, 30, 120
CATALOG_SIZES = (0, 1, 2, 28, 3, 4, 6, 12, 2, 60)
"""Mostly small, since attention to a long prefix is a large part of a step's cost."""
CATALOG_STEPS = 200
"""The catalogs are drawn anew so often."""
DECAY_SHARE, MISS_LOSS = 0.6, 0.5


def validate(network: Network, lessons: Lessons, rows: list[Row], size: int) -> None:
    """Score unseen messages behind an unseen catalog, and show those with a wrong verb."""
    chance, counts = random.Random(0), Counter[tuple[str, str]]()
    prefix = network.read_prefix(lessons.prefix(random_catalog(30, chance)))
    for start in range(0, len(rows), size):
        some = [(row, staged(row, chance, as_written=True)) for row in rows[start : start + size]]
        batch = pack([lessons.example(scene, whole=row.whole) for row, scene in some])
        with torch.no_grad():
            guesses = network.logits(batch, prefix).argmax(-1).cpu()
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
    prefixes: list[KeysAndValues] = []
    parameters = network.parameters()
    optimiser = torch.optim.AdamW(parameters, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    checkpoint, first = options.out.with_suffix(".checkpoint"), 0
    if checkpoint.exists():
        first, saved, state = torch.load(checkpoint)
        optimiser.load_state_dict(state)
        for parameter, value in zip(parameters, saved, strict=True):
            parameter.data.copy_(value)
    stressed = [(_stressed(name, rows), float(share)) for name, share in options.stress]
    order = drawn(rows, stressed, steps * options.batch, options.seed)
    batches = Batches(lessons.folder, order, options.batch, options.seed)
    started = saved_at = time.monotonic()
    losses = []
    for step, (taught, batch) in enumerate(batches.starting_at(first), first):
        if (step - first) % CATALOG_STEPS == 0:
            catalogs = (random_catalog(size, chance) for size in CATALOG_SIZES)
            prefixes = [network.read_prefix(lessons.prefix(catalog)) for catalog in catalogs]
        logits = network.logits(batch, prefixes[step % len(prefixes)])
        # The verb decides most of a reply, yet is one token among many.
        weights = [w for length in batch.lengths for w in [2.0] + [1.0] * (length - 1)]
        targets, weight = (torch.tensor(x, device=network.device) for x in (batch.targets, weights))
        token_losses = functional.cross_entropy(logits, targets, reduction="none")
        loss = (token_losses * weight).sum() / (8 * options.batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        pace = min((step + 1) / WARM_UP, 1, (steps - step) / (DECAY_SHARE * steps))
        optimiser.param_groups[0]["lr"] = options.rate * pace
        optimiser.step()
        optimiser.zero_grad()
        losses.append(loss.item())
        for row, its in zip(taught, token_losses.detach().cpu().split(batch.lengths), strict=True):
            if its.max() > MISS_LOSS:
                batches.note_miss(step, row)
        if time.monotonic() - saved_at > CHECKPOINT_SECONDS:
            partial, saved_at = checkpoint.with_suffix(".partial"), time.monotonic()
            torch.save((step + 1, parameters, optimiser.state_dict()), partial)
            partial.replace(checkpoint)
        if (step + 1) % 20 == 0:
            seconds, mean = time.monotonic() - started, sum(losses[-20:]) / len(losses[-20:])
            print(f"Step {step + 1} of {steps}: loss {mean:.3f}, {seconds:.0f} s", flush=True)


def _stressed(name: str, rows: list[Row]) -> list[Row]:
    named = read_rows([Path(name)]) if Path(name).is_file() else []
    named = named or [row for row in rows if row.source == name]
    if not (taught := [row for row in named if not row.held_out]):
        raise SystemExit(f"{name} is no file of rows, nor a source such as people/assistant.")
    return taught


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--people", type=Path, help="a folder of people's own messages")
    parser.add_argument("--model", default=DEFAULT_MODEL, help="a Hugging Face name or a folder")
    parser.add_argument("--start-from", type=Path, nargs="+", default=[], help="adapters, averaged")
    parser.add_argument("--keep", type=float, default=0.5, help="their share in the result")
    parser.add_argument(
        "--stress",
        nargs=2,
        action="append",
        default=[],
        metavar=("FILE", "SHARE"),
        help="draw this share of the messages from these rows",
    )
    parser.add_argument("--steps", type=int, default=1400)
    parser.add_argument("--batch", type=int, default=14)
    parser.add_argument("--rate", type=float, default=7e-4)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if sum(float(share) for _, share in options.stress) > 1:
        parser.error("The shares of --stress add up to more than 1.")
    torch.manual_seed(options.seed)
    torch.set_flush_denormal(True)
    if (folder := Path(options.model)).is_dir():
        options.model = folder.resolve().name  # The adapter may be shared, so it holds no path.
    else:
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
