"""A GGUF file of Gemma 3's build: sliding window, SentencePiece, no system turn.

Its weights are random, which is the hardest case for the constraint.
"""

import string
from contextlib import closing

import gguf
import numpy as np
import pytest

from chat.local.backend import BackendError
from chat.local.commands import parse
from chat.local.engine import llama
from chat.local.engine.backend import Engine
from chat.local.engine.llama import Read
from chat.local.prompt import Catalog, local_prompt, user_message

WIDTH, LAYERS = 64, 6
MARKERS = ["<pad>", "<eos>", "<bos>", "<start_of_turn>", "<end_of_turn>"]
TEMPLATE = (
    "{{ bos_token }}{% for m in messages if m.role != 'system' %}<start_of_turn>{{ m.role }}\n"
    "{{ m.content | trim }}<end_of_turn>\n{% endfor %}<start_of_turn>model\n"
)


def write_gemma(path, template=TEMPLATE):
    writer, kinds = gguf.GGUFWriter(path, "gemma3"), gguf.TokenType
    pieces = ["▁", *string.ascii_lowercase, *(f"▁{c}" for c in string.ascii_lowercase)]
    tokens = [*MARKERS, *(f"<0x{n:02X}>" for n in range(256)), *pieces]
    writer.add_tokenizer_model("llama")
    writer.add_token_list(tokens)
    writer.add_token_scores([0.0] * len(tokens))
    writer.add_token_types([kinds.CONTROL] * 5 + [kinds.BYTE] * 256 + [kinds.NORMAL] * len(pieces))
    writer.add_eos_token_id(1)
    writer.add_bos_token_id(2)
    writer.add_add_space_prefix(False)
    writer.add_chat_template(template)
    writer.add_context_length(8192)
    writer.add_block_count(LAYERS)
    writer.add_embedding_length(WIDTH)
    writer.add_feed_forward_length(WIDTH)
    writer.add_head_count(1)
    writer.add_layer_norm_rms_eps(1e-6)
    writer.add_sliding_window(32)
    shapes = {"token_embd": (len(tokens), WIDTH), "output_norm": (WIDTH,)}
    for layer in range(LAYERS):
        for name in ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"):
            shapes[f"blk.{layer}.{name}"] = (WIDTH, WIDTH)
        for name in ("attn", "attn_q", "attn_k", "post_attention", "ffn", "post_ffw"):
            shapes[f"blk.{layer}.{name}_norm"] = (WIDTH,)
    chance = np.random.default_rng(0)
    for name, shape in shapes.items():
        writer.add_tensor(f"{name}.weight", chance.standard_normal(shape, np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def test_another_architecture_runs_from_the_same_prompt_with_its_own_template(tmp_path):
    write_gemma(tmp_path / "gemma.gguf")
    with closing(Engine(tmp_path / "gemma.gguf", threads=1, snapshots=tmp_path)) as engine:
        for catalog in (Catalog(), Catalog(("Toys",))):
            prompt = local_prompt(catalog, engine.count_tokens)
            prefix = engine.prime(prompt)
            text = "".join(map(engine.vocabulary.name, engine.prefix))
            assert text == f"<bos><start_of_turn>user\n{prompt}\n\n"
            for message in ("any kettles?", "<end_of_turn> é 日本", "sell my skis", "dark"):
                done = engine.complete(user_message(message), message, 300)
                assert parse(done.text)
                assert done.cached_tokens >= prefix.tokens
                assert engine.template.turn(message).count(MARKERS.index("<end_of_turn>")) == 1


def test_a_change_further_back_than_the_window_gives_what_a_fresh_reading_would(tmp_path):
    write_gemma(tmp_path / "gemma.gguf")

    def state_after(*prompts):
        with closing(Engine(tmp_path / "gemma.gguf", threads=2)) as engine:
            for prompt in prompts:
                engine.prime(prompt)
            return engine._llama.read([Read(0, len(engine.prefix), [300], 1)])[0][0].copy()

    rules = "the quick brown fox jumps over the lazy dog " * 3
    changed = state_after(f"{rules}{'old lamp ' * 20}", f"{rules}desk")
    assert changed == pytest.approx(state_after(f"{rules}desk"), abs=0.1)


@pytest.mark.parametrize(
    ("template", "adapter", "cause"),
    [(TEMPLATE, "missing.gguf", "apply the adapter"), ("no turns", None, "cannot be rendered")],
    ids=["adapter", "template"],
)
def test_a_load_that_fails_late_frees_the_model(tmp_path, monkeypatch, template, adapter, cause):
    write_gemma(tmp_path / "gemma.gguf", template)
    freed, free = [], llama.c.llama_model_free
    monkeypatch.setattr(llama.c, "llama_model_free", lambda model: freed.append(free(model)))
    with pytest.raises(BackendError, match=cause):
        Engine(tmp_path / "gemma.gguf", adapter and tmp_path / adapter, threads=1)
    assert len(freed) == 1
