"""Train the judge: python -m training.answers.train --out FILE.safetensors"""

import argparse
import random
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer, Truncation
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from training.answers.network import Network
from training.answers.pairs import Pair, draw_pairs, read_listings, read_people, read_questions

BASE_MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"
BATCH, RATE, WARM_UP, DROPOUT, SMOOTHING = 32, 8e-4, 30, 0.1, 0.03
ADDING_RATE, NEW_PASSES, REHEARSED = 3e-4, 3, 7000
MAX_TOKENS = 128

Batch = tuple[Tensor, Tensor, Tensor]
"""Ids, type ids and labels."""


def main() -> None:
    parser = argparse.ArgumentParser("python -m training.answers.train", description=__doc__)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--people", type=Path, help="The folder with product_questions.txt.")
    parser.add_argument("--epochs", type=int, default=2)
    parser.add_argument("--add", type=Path, help="Listings to teach the delta that is at --out.")
    options = parser.parse_args()
    weights, config, vocabulary = (
        Path(hf_hub_download(BASE_MODEL, name))
        for name in ("model.safetensors", "config.json", "tokenizer.json")
    )
    tokenizer = Tokenizer.from_file(str(vocabulary))
    tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=MAX_TOKENS)
    torch.manual_seed(0)
    network, chance, compiled = Network(weights, config), random.Random(0), tokenizer.compile()
    # These two are fewer, and nearer to what shoppers ask, so they come up twice.
    twice = read_questions() + (read_people(options.people) if options.people else [])
    listings, steps = read_listings() + 2 * twice, list[Batch]()
    if options.add:
        for name, change in load_file(options.out).items():
            network.delta[name].data.copy_(change)
        new = read_listings([options.add])
        old = draw_pairs([each for each in listings if each not in new], chance)[:REHEARSED]
        steps += batches(draw_pairs(NEW_PASSES * new, chance), compiled)
        steps += (as_judged(network, batch) for batch in batches(old, compiled))
        train(network, chance.sample(steps, len(steps)), ADDING_RATE, 0)
    else:
        for _ in range(options.epochs):
            epoch = list(batches(draw_pairs(listings, chance), compiled))
            steps += chance.sample(epoch, len(epoch))
        train(network, steps, RATE, DROPOUT)
    save_file({name: it.detach().half() for name, it in network.delta.items()}, options.out)


def as_judged(network: Network, batch: Batch) -> Batch:
    """Labelled with the network's own odds, so that training leaves these pairs as they are."""
    ids, type_ids, _ = batch
    with torch.no_grad():
        odds = network.logits(ids, type_ids).sigmoid()
    return ids, type_ids, (odds - SMOOTHING) / (1 - 2 * SMOOTHING)


def batches(pairs: list[Pair], tokenizer: Any) -> Iterator[Batch]:
    """Pairs of like length go together, to spare padding."""
    encoded = [(tokenizer.encode(pair[:2]), pair.answers) for pair in pairs]
    encoded.sort(key=lambda each: len(each[0].ids))
    for start in range(0, len(encoded), BATCH):
        tokens, labels = zip(*encoded[start : start + BATCH], strict=True)
        yield (
            pad_sequence([torch.tensor(each.ids) for each in tokens], batch_first=True),
            pad_sequence([torch.tensor(each.type_ids) for each in tokens], batch_first=True),
            torch.tensor(labels, dtype=torch.float),
        )


def train(network: Network, steps: list[Batch], rate: float, dropout: float) -> None:
    network.dropout = dropout
    optimizer = torch.optim.AdamW(network.delta.values(), rate, fused=True)
    losses = []
    for step, (ids, type_ids, labels) in enumerate(steps, 1):
        optimizer.param_groups[0]["lr"] = rate * min(step / WARM_UP, 1 - step / len(steps))
        targets = labels * (1 - 2 * SMOOTHING) + SMOOTHING
        loss = functional.binary_cross_entropy_with_logits(network.logits(ids, type_ids), targets)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.delta.values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if step % 100 == 0:
            recent = sum(losses[-100:]) / 100
            print(f"{step} of {len(steps)}: {recent:.3f}, {time.process_time():.0f} s", flush=True)
    network.dropout = 0


if __name__ == "__main__":
    main()
