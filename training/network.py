"""A Llama model with LoRA on every linear layer, which reads a batch behind a cached prefix."""

import json
import math
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

from chat.local.weights.conversion import Floats, read_adapter, read_tensors
from training.eight_bits import BLOCK, EightBits
from training.packing import Example, Packs, pack

KeysAndValues = list[tuple[Tensor, Tensor]]
_KERNELS = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION]
"""Not cuDNN's, which plans anew for each length."""
_LINEAR = (
    "self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj", "self_attn.o_proj",
    "mlp.gate_proj", "mlp.up_proj", "mlp.down_proj",
)  # fmt: skip


class Network:
    def __init__(self, folder: Path, rank: int, alpha: float, device: str) -> None:
        self.config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        self.device, self.scale = device, alpha / rank
        capabilities = torch.cpu.get_capabilities()
        is_fast = device == "cuda" or capabilities.get("avx512_bf16")
        in_bytes = not is_fast and capabilities.get("avx2")
        self.dtype = torch.bfloat16 if is_fast else torch.float32
        tensors = read_tensors(folder)
        self.weights = {n: torch.from_numpy(t).to(device, self.dtype) for n, t in tensors}
        self.frozen: dict[str, Tensor | EightBits] = {}
        self.lora: dict[str, tuple[Tensor, Tensor]] = {}
        for layer in range(self.config["num_hidden_layers"]):
            for part in _LINEAR:
                name = f"model.layers.{layer}.{part}.weight"
                weight = self.weights.pop(name).t().contiguous()
                inputs, outputs = weight.shape
                fits = not (inputs % BLOCK or outputs % BLOCK)
                self.frozen[name] = EightBits(weight) if in_bytes and fits else weight
                a = (torch.rand(inputs, rank, device=device) * 2 - 1) / math.sqrt(inputs)
                b = torch.zeros(rank, outputs, device=device)
                self.lora[name] = (a.requires_grad_(), b.requires_grad_())

    def parameters(self) -> list[Tensor]:
        return [matrix for pair in self.lora.values() for matrix in pair]

    def matrices(self) -> dict[str, tuple[Floats, Floats]]:
        return {
            name: (
                a.detach().t().contiguous().cpu().numpy(),
                b.detach().t().contiguous().cpu().numpy(),
            )
            for name, (a, b) in self.lora.items()
        }

    def move_to(self, adapter: Path, share: float = 1) -> None:
        """Takes its weights, or moves that share of the way to them."""
        for name, matrices in read_adapter(adapter, self.lora, self.config).items():
            for ours, given in zip(self.lora[name], matrices, strict=True):
                ours.data.lerp_(torch.from_numpy(given).t().to(ours), share)

    def read_prefix(self, tokens: list[int]) -> KeysAndValues:
        """The base model alone reads the prefix, as in the engine, so it is computed once."""
        with torch.no_grad():
            return self._run(pack([Example(tokens, [])]), None)[1]

    def logits(self, batch: Packs, prefix: KeysAndValues) -> Tensor:
        """For each of the batch's targets. Every token attends to the whole prefix."""
        hidden = self._run(batch, prefix)[0][torch.from_numpy(batch.outputs).to(self.device)]
        head = self.weights.get("lm_head.weight", self.weights["model.embed_tokens.weight"])
        return (self._norm(hidden, "model.norm") @ head.t()).float()

    def _run(self, batch: Packs, prefix: KeysAndValues | None) -> tuple[Tensor, KeysAndValues]:
        heads, kv_heads = self.config["num_attention_heads"], self.config["num_key_value_heads"]
        size, (packs, count) = self.config["hidden_size"] // heads, batch.tokens.shape
        tokens, depths, sees = (
            torch.from_numpy(array).to(self.device)
            for array in (batch.tokens, batch.depths, batch.sees)
        )
        start = prefix[0][0].shape[2] if prefix else 0
        rates = self.config["rope_theta"] ** (-torch.arange(0, size, 2, device=self.device) / size)
        angles = (start + depths)[:, None, :, None] * rates.repeat(2)
        cos, sin = angles.cos().to(self.dtype), angles.sin().to(self.dtype)
        mask = torch.where(functional.pad(sees, (start, 0), value=True), 0.0, -math.inf)
        mask = mask.to(self.dtype).repeat(1, heads // kv_heads, 1)[:, None]

        def linear(x: Tensor, name: str) -> Tensor:
            y = x @ self.frozen[f"{name}.weight"]
            if prefix is None:
                return y
            a, b = (matrix.to(self.dtype) for matrix in self.lora[f"{name}.weight"])
            return y.addmm_(x @ a, b, alpha=self.scale)

        def by_head(x: Tensor) -> Tensor:
            return x.view(packs, count, -1, size).transpose(1, 2)

        def rotated(x: Tensor) -> Tensor:
            low, high = x.chunk(2, dim=-1)
            return x * cos + torch.cat((-high, low), dim=-1) * sin

        # In full precision, since each layer adds a small change to a large sum.
        hidden, cache = self.weights["model.embed_tokens.weight"][tokens.flatten()].float(), []
        for layer in range(self.config["num_hidden_layers"]):
            at = f"model.layers.{layer}"
            x = self._norm(hidden, f"{at}.input_layernorm")
            q, k, v = (by_head(linear(x, f"{at}.self_attn.{n}_proj")) for n in "qkv")
            # The heads that share their keys are read as one longer head.
            q, k = rotated(q).reshape(packs, kv_heads, -1, size), rotated(k)
            cache.append((k, v))
            if prefix:
                k, v = (
                    torch.cat((old.expand(packs, -1, -1, -1), new), dim=2)
                    for old, new in zip(prefix[layer], (k, v), strict=True)
                )
            with sdpa_kernel(_KERNELS):
                mixed = functional.scaled_dot_product_attention(q, k, v, mask)
            mixed = mixed.unflatten(2, (-1, count)).permute(0, 3, 1, 2, 4)
            hidden = hidden + linear(mixed.reshape(packs * count, -1), f"{at}.self_attn.o_proj")
            x = self._norm(hidden, f"{at}.post_attention_layernorm")
            x = functional.silu(linear(x, f"{at}.mlp.gate_proj")) * linear(x, f"{at}.mlp.up_proj")
            hidden = hidden + linear(x, f"{at}.mlp.down_proj")
        return hidden, cache

    def _norm(self, x: Tensor, name: str) -> Tensor:
        weight = self.weights[f"{name}.weight"]
        normal = functional.rms_norm(x, weight.shape, eps=self.config["rms_norm_eps"])
        return normal.to(self.dtype) * weight
