"""A GGUF file of Gemma 3's build, with random weights: sliding window, no system turn."""

import string

import gguf
import numpy as np

WIDTH, LAYERS = 64, 6
MARKERS = ["<pad>", "<eos>", "<bos>", "<start_of_turn>", "<end_of_turn>"]
TEMPLATE = (
    "{{ bos_token }}{% for m in messages if m.role != 'system' %}<start_of_turn>{{ m.role }}\n"
    "{{ m.content | trim }}<end_of_turn>\n{% endfor %}<start_of_turn>model\n"
)


def write_gemma(path, template=TEMPLATE, heads=1, cached_heads=1, head_size=64):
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
    writer.add_head_count(heads)
    writer.add_head_count_kv(cached_heads)
    writer.add_key_length(head_size)
    writer.add_value_length(head_size)
    writer.add_layer_norm_rms_eps(1e-6)
    writer.add_sliding_window(32)
    shapes = {"token_embd": (len(tokens), WIDTH), "output_norm": (WIDTH,)}
    queries, cached = heads * head_size, cached_heads * head_size
    block = {f"ffn_{name}": (WIDTH, WIDTH) for name in ("gate", "up", "down")}
    block |= {f"{name}_norm": (WIDTH,) for name in ("attn", "post_attention", "ffn", "post_ffw")}
    block |= {"attn_q": (queries, WIDTH), "attn_output": (WIDTH, queries)}
    block |= {"attn_k": (cached, WIDTH), "attn_v": (cached, WIDTH)}
    block |= {"attn_q_norm": (head_size,), "attn_k_norm": (head_size,)}
    shapes |= {f"blk.{n}.{name}": shape for n in range(LAYERS) for name, shape in block.items()}
    chance = np.random.default_rng(0)
    for name, shape in shapes.items():
        writer.add_tensor(f"{name}.weight", chance.standard_normal(shape, np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
