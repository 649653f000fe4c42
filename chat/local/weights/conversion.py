"""Writing a Llama-architecture checkpoint, or a LoRA adapter for one, as GGUF without PyTorch."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401 (it teaches NumPy bfloat16)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from chat.local.backend import BackendError

Floats = NDArray[np.float32]
Json = dict[str, Any]

INVOCATION_KEY = "adapter.alora.invocation_tokens"
_LLAMA = gguf.MODEL_ARCH.LLAMA


def write_model(folder: Path, target: Path) -> None:
    """Convert a Hugging Face folder to an F16 GGUF file."""
    config = _read_json(folder / "config.json")
    heads, kv_heads = _heads(config)
    writer = gguf.GGUFWriter(target, "llama", use_temp_file=True)
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_F16)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(kv_heads)
    writer.add_rope_freq_base(config.get("rope_theta", 10000.0))
    writer.add_rope_dimension_count(config["hidden_size"] // heads)
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])
    _add_tokenizer(writer, folder, config)
    for name, tensor in read_tensors(folder):
        ordered = _interleaved(name, tensor, config)
        kind = np.float16 if tensor.ndim == 2 else np.float32
        writer.add_tensor(_gguf_name(name, config), ordered.astype(kind))
    _finish(writer)


def write_adapter(
    matrices: Mapping[str, tuple[Floats, Floats]],
    config: Json,
    target: Path,
    *,
    alpha: float,
    invocation: list[int],
    notes: Mapping[str, str],
) -> None:
    """`matrices` maps a checkpoint's weight name to its A (rank x in) and B (out x rank)."""
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_type("adapter")
    writer.add_string("adapter.type", "lora")
    writer.add_float32("adapter.lora.alpha", alpha)
    types = gguf.GGUFValueType
    writer.add_key_value(INVOCATION_KEY, invocation, types.ARRAY, types.UINT32)
    for key, value in notes.items():
        writer.add_string(key, value)
    for name, (a, b) in matrices.items():
        ours = _gguf_name(name, config)
        writer.add_tensor(f"{ours}.lora_a", a.astype(np.float16))
        writer.add_tensor(f"{ours}.lora_b", _interleaved(name, b, config).astype(np.float16))
    _finish(writer)


def read_adapter(
    path: Path, names: Iterable[str], config: Json
) -> dict[str, tuple[Floats, Floats]]:
    """The matrices that `write_adapter` was given."""
    stored = {tensor.name: tensor.data for tensor in gguf.GGUFReader(path).tensors}
    matrices = {}
    for name in names:
        a, b = (stored[f"{_gguf_name(name, config)}.lora_{m}"].astype(np.float32) for m in "ab")
        order = _interleaved(name, np.arange(len(b), dtype=np.float32), config)
        matrices[name] = (a, b[order.argsort()])
    return matrices


def read_tensors(folder: Path) -> Iterator[tuple[str, Floats]]:
    files = sorted(folder.glob("*.safetensors"))
    if not files:
        raise BackendError(f"{folder} holds no .safetensors file.")
    for path in files:
        with safe_open(path, "numpy", backend="pread") as file:
            for name in file.offset_keys():
                if (kind := file.get_slice(name).get_dtype()) not in ("BF16", "F16", "F32"):
                    raise BackendError(f"{kind} weights cannot be converted; use a .gguf file.")
                yield name, file.get_tensor(name).astype(np.float32)


def _heads(config: Json) -> tuple[int, int]:
    if config.get("model_type") != "llama" or config.get("rope_scaling"):
        raise BackendError(
            "Only SmolLM2 and models built like it can be converted; use a .gguf file for others."
        )
    heads = int(config["num_attention_heads"])
    return heads, int(config.get("num_key_value_heads") or heads)


def _interleaved(name: str, tensor: Floats, config: Json) -> Floats:
    """llama.cpp rotates neighbouring pairs of a head's rows; Hugging Face rotates its halves."""
    query_heads, key_heads = _heads(config)
    heads = {"q_proj": query_heads, "k_proj": key_heads}.get(name.split(".")[-2])
    if heads is None:
        return tensor
    return tensor.reshape(heads, 2, -1, *tensor.shape[1:]).swapaxes(1, 2).reshape(tensor.shape)


def _gguf_name(name: str, config: Json) -> str:
    names = gguf.get_tensor_name_map(_LLAMA, config["num_hidden_layers"])
    ours = names.get_name(name, try_suffixes=(".weight", ".bias"))
    if ours is None:
        raise BackendError(f"The weight {name} is not part of a Llama model.")
    return str(ours)


def _add_tokenizer(writer: gguf.GGUFWriter, folder: Path, config: Json) -> None:
    tokenizer = _read_json(folder / "tokenizer.json")
    steps = (tokenizer.get("pre_tokenizer") or {}).get("pretokenizers", [])
    if [step["type"] for step in steps] != ["Digits", "ByteLevel"]:
        raise BackendError("Only SmolLM2's kind of tokenizer is converted; use a .gguf file.")
    added = {token["id"]: token for token in tokenizer["added_tokens"]}
    texts = {number: text for text, number in tokenizer["model"]["vocab"].items()}
    texts |= {number: token["content"] for number, token in added.items()}
    numbers = range(config["vocab_size"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([texts.get(n, f"[PAD{n}]") for n in numbers])
    control, normal = gguf.TokenType.CONTROL, gguf.TokenType.NORMAL
    writer.add_token_types([control if n in added or n not in texts else normal for n in numbers])
    writer.add_add_bos_token(False)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)


def _read_json(path: Path) -> Json:
    try:
        return dict(json.loads(path.read_text(encoding="utf-8")))
    except (OSError, ValueError) as error:
        raise BackendError(f"{path} cannot be read: {error}.") from error


def _finish(writer: gguf.GGUFWriter) -> None:
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
