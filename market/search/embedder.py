"""What texts mean, by all-MiniLM-L6-v2."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from market.core.onnx_models import TOKENIZER, OnnxModel, load_onnx
from market.core.onnx_models import is_enabled as is_enabled
from market.search.goods import goods

Vector = NDArray[np.float32]

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
WEIGHTS = "onnx/model_quantized.onnx"
DIMENSIONS = 384
MAX_TOKENS = 96
MAX_CHARACTERS = 1000
_NAMES = sorted((kind, name) for kind, names in goods().names.items() for name in names)
_NAMES_FILE = f"goods-{hashlib.sha256(repr(_NAMES).encode()).hexdigest()[:12]}.npy"


class Embedder:
    def __init__(self, folder: Path, *, has_names: bool = True) -> None:
        self._tokenizer, self._session = load_onnx(folder, WEIGHTS, MAX_TOKENS)
        # Enough for the saved searches, which are all put to each new listing.
        self.embed = lru_cache(maxsize=4096)(self.encode)
        self._name_vectors = np.load(folder / _NAMES_FILE) if has_names else np.empty(0)

    def encode(self, text: str) -> Vector:
        """A unit vector."""
        return self.encode_tokens([self.tokens(text)])[0]

    def tokens(self, text: str) -> list[int]:
        text = text[:MAX_CHARACTERS].encode(errors="replace").decode()
        return list(self._tokenizer.encode(text).ids)

    def encode_tokens(self, texts: Sequence[list[int]], brake: Any = None) -> list[Vector]:
        """Texts of one length. They share the scale of int8, so each moves the others a little.

        It breaks off with an error once the `brake`, from `new_brake`, has `terminate` set.
        """
        ids = np.array(texts, dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        return [unit(each.mean(axis=0)) for each in self._session.run(None, inputs, brake)[0]]

    def kind_similarities(self, text: str) -> dict[str, float]:
        """How close each kind of goods is, by the closest of its names."""
        closeness = np.einsum("ij,j->i", self._name_vectors, self.embed(text))
        return {_NAMES[at][0]: float(closeness[at]) for at in closeness.argsort()}


def new_brake() -> Any:
    import onnxruntime  # As late as in `load_onnx`.

    brake = onnxruntime.RunOptions()
    brake.log_severity_level = 4  # Or each stop would be logged as an error.
    return brake


def unit(vector: Vector) -> Vector:
    return (vector / np.linalg.norm(vector)).astype(np.float32)


def similarities(text: str, passages: Sequence[str]) -> list[float] | None:
    if not (embedder := get_embedder()):
        return None
    vector = embedder.embed(text[:MAX_CHARACTERS])
    return [float(vector @ embedder.embed(passage[:MAX_CHARACTERS])) for passage in passages]


def _embed_names(folder: Path, draft: Path) -> None:
    encoder = Embedder(folder, has_names=False)
    np.save(draft, np.stack([encoder.encode(name) for _, name in _NAMES]))


_model = OnnxModel(REPOSITORY, (TOKENIZER, WEIGHTS), WEIGHTS, _NAMES_FILE, _embed_names, Embedder)
get_embedder, fetch = _model.get, _model.fetch
