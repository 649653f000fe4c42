"""Train the adapter: python -m training.train --out FILE.gguf"""

import argparse
import random
import time
from pathlib import Path

import torch
from huggingface_hub import snapshot_download
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from chat.local.commands import render
from chat.local.prompt import Catalog, local_prompt
from chat.local.signature import BASE_MODEL_KEY, SIGNATURE_KEY, signature
from chat.local.weights import write_adapter
from training.network import KeysAndValues, Network
from training.packing import Example, pack
from training.rows import Row, read_rows
from training.scenes import random_catalog, staged, varied

RANK, ALPHA, BATCH, WARM_UP, CHECKPOINT_EVERY = 8, 16.0, 12, 30, 50
CATALOG_SIZES = (0, 2, 4, 6, 8, 12, 20, 28, 36, 90)
"""Mostly small, since attention to a long prefix is a large part of a step's cost."""
FULL_TURN_SHARE = 0.06
"""The engine stops at the end of the user's turn; a chat server adds the assistant's header."""
SYSTEM, USER, END = "<|im_start|>system\n", "<|im_start|>user\n", "<|im_end|>"
ASSISTANT = "\n<|im_start|>assistant\n"


class Lessons:
    """Turns rows into token sequences behind the real prompt."""

    def __init__(self, folder: Path, network: Network) -> None:
        self.network = network
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()

    def marker(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text).ids)

    def text(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, encode_special_tokens=True).ids)

    def prefix(self, catalog: Catalog) -> KeysAndValues:
        prompt = local_prompt(catalog, lambda text: len(self.text(text)))
        tokens = self.marker(SYSTEM) + self.text(prompt) + self.marker(f"{END}\n")
        return self.network.read_prefix(tokens)

    def example(self, row: Row, catalog: Catalog, chance: random.Random) -> Example:
        tail = END + ASSISTANT * (chance.random() < FULL_TURN_SHARE)
        question = self.marker(USER) + self.text(staged(row, catalog, chance)) + self.marker(tail)
        return Example(question, self.text(render(list(row.commands))) + self.marker(END))

    def predict(self, examples: list[Example], prefix: KeysAndValues) -> tuple[Tensor, Tensor]:
        batch = pack(examples)
        logits = self.network.logits(
            batch.tokens, batch.depths, batch.visibility(), prefix, batch.outputs
        )
        return logits, torch.tensor(batch.targets, device=self.network.device)


def batches(rows: list[Row], steps: int, chance: random.Random) -> list[list[Row]]:
    """The broad rows once; then the border rows, mixed with repeats to fill the steps."""
    broad = [row for row in rows if not row.near_border]
    order = chance.sample(broad, len(broad))
    later = [row for row in rows if row.near_border]
    while (missing := steps * BATCH - len(order) - len(later)) > 0:
        later += chance.sample(broad, min(missing, len(broad)))
    order += chance.sample(later, len(later))
    return [order[step * BATCH : (step + 1) * BATCH] for step in range(steps)]


def validate(lessons: Lessons, rows: list[Row]) -> None:
    """Score unseen messages behind an unseen catalog."""
    chance = random.Random(0)
    catalog = random_catalog(30, chance)
    prefix, verbs, whole = lessons.prefix(catalog), 0, 0
    for start in range(0, len(rows), BATCH):
        examples = [lessons.example(row, catalog, chance) for row in rows[start : start + BATCH]]
        with torch.no_grad():
            logits, targets = lessons.predict(examples, prefix)
        for right in (logits.argmax(-1) == targets).split([len(e.answer) for e in examples]):
            verbs, whole = verbs + int(right[0]), whole + int(right.all())
    print(f"Validation, of {len(rows)}: first verb right {verbs}, every token right {whole}.")


def train(lessons: Lessons, rows: list[Row], options: argparse.Namespace) -> None:
    chance = random.Random(options.seed)
    catalogs = [random_catalog(size, chance) for size in CATALOG_SIZES]
    prefixes = [lessons.prefix(catalog) for catalog in catalogs]
    plan = batches(rows, options.steps, chance)
    parameters = lessons.network.parameters()
    optimiser = torch.optim.AdamW(parameters, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    checkpoint, first = options.out.with_suffix(".checkpoint"), 0
    if checkpoint.exists():
        first, saved, state = torch.load(checkpoint)
        optimiser.load_state_dict(state)
        for parameter, value in zip(parameters, saved, strict=True):
            parameter.data.copy_(value)
    started, losses = time.monotonic(), []
    for step in range(first, len(plan)):
        chance = random.Random(f"{options.seed}-{step}")
        store = step % len(catalogs)
        examples = [lessons.example(varied(r, chance), catalogs[store], chance) for r in plan[step]]
        logits, targets = lessons.predict(examples, prefixes[store])
        # The verb decides most of a reply, yet is one token among many.
        weights = [w for e in examples for w in [2.0] + [1.0] * (len(e.answer) - 1)]
        loss = functional.cross_entropy(logits, targets, reduction="none")
        loss = (loss * torch.tensor(weights, device=loss.device)).sum() / (5 * len(examples))
        loss.backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        pace = min((step + 1) / WARM_UP, (len(plan) - step) / max(len(plan) - WARM_UP, 1))
        optimiser.param_groups[0]["lr"] = options.rate * pace
        optimiser.step()
        optimiser.zero_grad()
        losses.append(loss.item())
        if (step + 1) % CHECKPOINT_EVERY == 0:
            partial = checkpoint.with_suffix(".partial")
            torch.save((step + 1, parameters, optimiser.state_dict()), partial)
            partial.replace(checkpoint)
        if (step + 1) % 10 == 0:
            minutes, mean = (time.monotonic() - started) / 60, sum(losses[-10:]) / 10
            print(f"Step {step + 1} of {len(plan)}: loss {mean:.3f}, {minutes:.1f} min", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-360M-Instruct")
    parser.add_argument("--steps", type=int, default=886)
    parser.add_argument("--rate", type=float, default=1e-3)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    torch.manual_seed(options.seed)
    torch.set_flush_denormal(True)
    folder = Path(snapshot_download(options.model, allow_patterns=["*.json", "model*.safetensors"]))
    network = Network(folder, RANK, ALPHA, "cuda" if torch.cuda.is_available() else "cpu")
    lessons, rows = Lessons(folder, network), read_rows()
    train(lessons, [row for row in rows if not row.held_out], options)
    write_adapter(
        network.matrices(),
        network.config,
        options.out,
        alpha=ALPHA,
        invocation=lessons.marker(USER),
        notes={SIGNATURE_KEY: signature(), BASE_MODEL_KEY: options.model},
    )
    options.out.with_suffix(".checkpoint").unlink(missing_ok=True)
    validate(lessons, [row for row in rows if row.held_out])


if __name__ == "__main__":
    main()
