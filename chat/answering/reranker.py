"""A cross-encoder, trained to tell whether a sentence answers. Only `fetch` downloads it."""

import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from market.core.onnx_models import TOKENIZER, OnnxModel, load_onnx

REPOSITORY = "cross-encoder/ms-marco-MiniLM-L6-v2"
WEIGHTS = "model.safetensors"
CONFIG = "config.json"
DELTA = Path(__file__).with_name("reranker.safetensors")
"""What training.answers adds to the published weights."""
GRAPH = f"int8-{zlib.crc32(DELTA.read_bytes()):08x}.onnx"
"""Named after the delta, so that a new one is converted anew."""
MAX_TOKENS = 128
"""Of a query and a passage together."""
MAX_CHARACTERS = 1000


class Reranker:
    def __init__(self, folder: Path) -> None:
        self._tokenizer, self._session = load_onnx(folder, GRAPH, MAX_TOKENS)

    def logit(self, query: str, passage: str) -> float:
        """One pair at a time, as int8 results would vary with the batch."""
        pair = (
            text[:MAX_CHARACTERS].encode(errors="replace").decode() for text in (query, passage)
        )
        tokens = self._tokenizer.encode(tuple(pair), encode_special_tokens=True)
        inputs = {
            "ids": np.array([tokens.ids], dtype=np.int64),
            "type_ids": np.array([tokens.type_ids], dtype=np.int64),
        }
        return float(self._session.run(None, inputs)[0].item())


def score(query: str, passages: Sequence[str]) -> list[float] | None:
    """For each passage, the log-odds that it answers the query. None without the model."""
    if not (reranker := get_reranker()):
        return None
    return [reranker.logit(query, passage) for passage in passages]


def _convert(folder: Path, draft: Path) -> None:
    # Imported here, so that only the process that converts holds ONNX's own library.
    from chat.answering.bert_to_onnx import convert

    convert(folder / WEIGHTS, DELTA, folder / CONFIG, draft)
    (folder / WEIGHTS).unlink()


_model = OnnxModel(REPOSITORY, (TOKENIZER, CONFIG, WEIGHTS), GRAPH, GRAPH, _convert, Reranker)
get_reranker, fetch = _model.get, _model.fetch
