"""A BERT cross-encoder in PyTorch, frozen but for a small change to each of its weights."""

import json
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

RANK = 16
FROZEN = ("bert.embeddings.", "bert.encoder.layer.0.")
FIRST_SCALE = 0.4
"""The published logits reach 11 either way, which is far too sure for this task."""
_MATRICES = ("dense.weight", "query.weight", "key.weight", "value.weight")


class Network:
    """`delta` holds what is learnt, named as chat.answering.bert_to_onnx merges it."""

    def __init__(self, weights: Path, config: Path) -> None:
        self.config = json.loads(config.read_bytes())
        self.weights: dict[str, Tensor] = load_file(weights)
        self.delta: dict[str, Tensor] = {}
        self.dropout = 0.0
        matrices = (name for name in self.weights if name.endswith(_MATRICES))
        self.halved = {name: self.weights[name].bfloat16() for name in matrices}
        for name, weight in self.weights.items():
            if name.startswith(FROZEN):
                continue
            if name in self.halved:
                outputs, inputs = weight.shape
                self.delta[f"{name}.up"] = torch.zeros(outputs, RANK)
                self.delta[f"{name}.down"] = torch.randn(RANK, inputs) / inputs**0.5
            else:
                self.delta[name] = weight * (FIRST_SCALE - 1) * name.startswith("classifier")
        for change in self.delta.values():
            change.requires_grad_()

    def logits(self, ids: Tensor, type_ids: Tensor) -> Tensor:
        """One for each row of `ids`, which are padded with zeros."""
        rows = {"word": ids, "token_type": type_ids, "position": torch.arange(ids.shape[1])}
        parts = (self.weights[f"bert.embeddings.{k}_embeddings.weight"][v] for k, v in rows.items())
        tokens = self._normalized("bert.embeddings.LayerNorm", sum(parts))
        mask = (ids != 0)[:, None, None, :]
        *layers, last = (f"bert.encoder.layer.{n}" for n in range(self.config["num_hidden_layers"]))
        for layer in layers:
            tokens = self._layer(layer, tokens, tokens, mask)
        first = self._layer(last, tokens[:, :1], tokens, mask)[:, 0]
        pooled = self._linear("bert.pooler.dense", first).float().tanh()
        return functional.linear(pooled, *self._learnt("classifier"))[:, 0]

    def _layer(self, name: str, wanted: Tensor, tokens: Tensor, mask: Tensor) -> Tensor:
        heads = (
            self._linear(f"{name}.attention.self.{part}", values)
            .float()
            .unflatten(2, (self.config["num_attention_heads"], -1))
            .transpose(1, 2)
            for part, values in {"query": wanted, "key": tokens, "value": tokens}.items()
        )
        attended = functional.scaled_dot_product_attention(*heads, mask).transpose(1, 2).flatten(2)
        wanted = self._residual(f"{name}.attention.output", attended, wanted)
        widened = functional.gelu(self._linear(f"{name}.intermediate.dense", wanted))
        return self._residual(f"{name}.output", widened, wanted)

    def _residual(self, name: str, change: Tensor, before: Tensor) -> Tensor:
        change = self._linear(f"{name}.dense", change)
        if self.dropout:  # One mask for all of a row's tokens, as drawing numbers is slow.
            kept = torch.ones_like(change[:, :1])
            change = change * functional.dropout(kept, self.dropout)
        return self._normalized(f"{name}.LayerNorm", before + change)

    def _normalized(self, name: str, values: Tensor) -> Tensor:
        epsilon = self.config["layer_norm_eps"]
        return functional.layer_norm(values, values.shape[-1:], *self._learnt(name), epsilon)

    def _linear(self, name: str, values: Tensor) -> Tensor:
        flat = values.bfloat16().flatten(0, -2)
        bias = self._changed(f"{name}.bias").bfloat16()
        result = functional.linear(flat, self.halved[f"{name}.weight"], bias)
        if not name.startswith(FROZEN):
            down, up = (self.delta[f"{name}.weight.{part}"].bfloat16() for part in ("down", "up"))
            result = result.addmm(flat @ down.T, up.T)
        return result.unflatten(0, values.shape[:-1])

    def _learnt(self, name: str) -> list[Tensor]:
        return [self._changed(f"{name}.{part}") for part in ("weight", "bias")]

    def _changed(self, name: str) -> Tensor:
        return self.weights[name] + self.delta.get(name, 0)
