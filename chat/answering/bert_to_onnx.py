"""Turning a BERT cross-encoder's safetensors into an int8 graph for ONNX Runtime, without PyTorch.

The graph takes one pair's `ids` and `type_ids`, each of shape (1, tokens), and gives its logit.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

RUNTIME = "com.microsoft"
# With the full 127, two products overflow 16 bits on an x86 processor that lacks VNNI.
LARGEST_WEIGHT = 64


def convert(weights: Path, delta: Path, config: Path, target: Path) -> None:
    bert = _Bert(_merged(weights, delta), json.loads(config.read_bytes()))
    logit = bert.logit("ids", "type_ids")
    graph = helper.make_graph(
        bert.nodes,
        "cross-encoder",
        [
            helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"])
            for name in ("ids", "type_ids")
        ],
        [helper.make_tensor_value_info(logit, TensorProto.FLOAT, [1, 1, 1])],
        bert.constants,
    )
    operators = [helper.make_opsetid("", 20), helper.make_opsetid(RUNTIME, 1)]
    onnx.save(helper.make_model(graph, opset_imports=operators, ir_version=9), target)


def _merged(weights: Path, delta: Path) -> dict[str, NDArray[np.float32]]:
    """The delta holds what to add to a weight, for a large one as two factors."""
    merged = load_file(weights)
    changes = {name: change.astype(np.float32) for name, change in load_file(delta).items()}
    for name in merged:
        if f"{name}.up" in changes:
            changes[name] = changes[f"{name}.up"] @ changes[f"{name}.down"]
        merged[name] = merged[name] + changes.pop(name, 0)
    return merged


class _Bert:
    """Each method adds a step to the graph, and returns the name of that step's output."""

    def __init__(self, weights: dict[str, NDArray[np.float32]], config: dict[str, Any]) -> None:
        self.weights = weights
        self.config = config
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def logit(self, ids: str, type_ids: str) -> str:
        tokens = self._embeddings(ids, type_ids)
        *layers, last = (f"bert.encoder.layer.{n}" for n in range(self.config["num_hidden_layers"]))
        for layer in layers:
            tokens = self._layer(layer, tokens, tokens)
        # Only the first token is classified, so the last layer need not work out the others.
        first = self._layer(last, self._step("Gather", tokens, self._constant([0]), axis=1), tokens)
        pooled = self._step("Tanh", self._linear("bert.pooler.dense", first))
        return self._linear("classifier", pooled)

    def _embeddings(self, ids: str, type_ids: str) -> str:
        length = self._step("Size", ids)
        places = self._step("Range", self._constant(0), length, self._constant(1))
        parts = {"word": ids, "token_type": type_ids, "position": places}
        total = self._step("Sum", *(self._look_up(kind, rows) for kind, rows in parts.items()))
        return self._normalized("bert.embeddings.LayerNorm", total)

    def _look_up(self, kind: str, rows: str) -> str:
        table = self.weights[f"bert.embeddings.{kind}_embeddings.weight"]
        whole, scales = (
            self._step("Gather", self._constant(part), rows) for part in _quantized(table, 127)
        )
        return self._step("Mul", self._step("Cast", whole, to=TensorProto.FLOAT), scales)

    def _layer(self, name: str, wanted: str, tokens: str) -> str:
        attended = self._step(
            "MultiHeadAttention",
            self._linear(f"{name}.attention.self.query", wanted),
            self._linear(f"{name}.attention.self.key", tokens),
            self._linear(f"{name}.attention.self.value", tokens),
            domain=RUNTIME,
            num_heads=self.config["num_attention_heads"],
        )
        wanted = self._residual(f"{name}.attention.output", attended, wanted)
        widened = self._step("Gelu", self._linear(f"{name}.intermediate.dense", wanted))
        return self._residual(f"{name}.output", widened, wanted)

    def _residual(self, name: str, change: str, before: str) -> str:
        total = self._step("Add", self._linear(f"{name}.dense", change), before)
        return self._normalized(f"{name}.LayerNorm", total)

    def _normalized(self, name: str, values: str) -> str:
        learnt = (self._constant(self.weights[f"{name}.{part}"]) for part in ("weight", "bias"))
        epsilon = self.config["layer_norm_eps"]
        return self._step("LayerNormalization", values, *learnt, epsilon=epsilon)

    def _linear(self, name: str, values: str) -> str:
        whole, scales = _quantized(self.weights[f"{name}.weight"], LARGEST_WEIGHT)
        return self._step(
            "DynamicQuantizeMatMul",
            values,
            self._constant(whole.T),
            self._constant(scales[:, 0]),
            "",  # No zero point.
            self._constant(self.weights[f"{name}.bias"]),
            domain=RUNTIME,
        )

    def _step(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"step{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def _constant(self, value: object) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name


def _quantized(
    matrix: NDArray[np.float32], largest: int
) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Whole numbers, and for each row the scale that restores it."""
    scales = np.abs(matrix).max(axis=1, keepdims=True) / largest
    return np.rint(matrix / scales).astype(np.int8), scales
