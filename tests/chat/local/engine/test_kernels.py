"""Our kernels against llama.cpp's own, on small models of awkward shapes and on the real one."""

import platform
from contextlib import closing

import numpy as np
import psutil
import pytest
from django.conf import settings

from chat.local.engine.kernels import compiled_kernels, usable_instructions
from chat.local.engine.llama import Llama, Read, quantise
from chat.local.weights.files import SHIPPED_ADAPTER
from tests.chat.local.engine.random_model import write_gemma

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="The kernels are for x86.")


def logits(llama, tokens):
    """After a prompt, of three sequences that share it, in passes of many sizes, with a gap."""
    llama.read([Read(0, 0, tokens[:45], 0)])
    llama.adapt(True)
    for sequence in (1, 2, 3):
        llama.share(0, sequence, 45)
    llama.read([Read(3, 45, tokens[:70], 0)])
    rows, ends = [], {1: 45, 2: 45}
    for sizes in ({1: 1}, {2: 2}, {1: 5, 2: 2}, {1: 13, 2: 19}):
        reads = [Read(s, ends[s], tokens[ends[s] + s :][:n], n) for s, n in sizes.items()]
        rows += [row.copy() for each in llama.read(reads) for row in each]
        ends |= {s: ends[s] + n for s, n in sizes.items()}
        llama.forget(3)
    return np.array(rows) - np.mean(rows, axis=1, keepdims=True)


def loaded(path, adapter=None, threads=1, kernels=None):
    return closing(Llama(path, adapter, threads=threads, context=256, sequences=4, kernels=kernels))


def error(ours, theirs):
    return np.abs(ours - theirs).mean(axis=1).max() / theirs.std()


@pytest.mark.parametrize("instructions", usable_instructions())
@pytest.mark.parametrize(
    ("heads", "cached_heads", "head_size", "threads"),
    [(1, 1, 64, 1), (6, 2, 32, 3), (4, 1, 256, 2)],
)
def test_every_set_of_instructions_computes_what_llama_cpp_does(
    tmp_path, instructions, heads, cached_heads, head_size, threads
):
    write_gemma(tmp_path / "wide.gguf", heads=heads, cached_heads=cached_heads, head_size=head_size)
    quantise(tmp_path / "wide.gguf", path := tmp_path / "model.gguf", "Q8_0", 1)
    tokens = np.random.default_rng(1).integers(5, 300, 90).tolist()
    kernels = compiled_kernels(settings.PARLEY_MODEL_DIR, instructions)
    with loaded(path) as theirs, loaded(path, threads=threads, kernels=kernels) as ours:
        assert ours.kernels.packed_bytes > path.stat().st_size / 2
        assert error(logits(ours, tokens), logits(theirs, tokens)) < 0.05


def test_the_real_model_and_adapter_agree_and_the_weights_are_held_once(model, kernels):
    def resident():
        maps = psutil.Process().memory_maps()
        return sum(each.rss for each in maps if each.path == str(model.resolve()))

    with loaded(model, SHIPPED_ADAPTER, kernels=kernels) as ours:
        tokens = ours.vocabulary.text(
            "A second-hand oak desk for 45, or would they take less? " * 8
        )
        found = logits(ours, tokens)
        assert resident() < ours.kernels.packed_bytes / 4
    with loaded(model, SHIPPED_ADAPTER) as theirs:
        assert error(found, logits(theirs, tokens)) < 0.1


def test_without_a_compiler_the_cause_is_logged_and_llama_cpp_does_all(
    tmp_path, monkeypatch, caplog
):
    monkeypatch.setenv("CXX", "no-such-compiler")
    assert compiled_kernels(tmp_path) is None
    assert "no-such-compiler" in caplog.text
    assert not list(tmp_path.iterdir())


def test_kernels_that_are_compiled_need_no_compiler(kernels, monkeypatch):
    monkeypatch.setenv("CXX", "no-such-compiler")
    assert compiled_kernels(kernels.parent) == kernels


def test_a_library_that_does_not_load_is_compiled_again(kernels, tmp_path):
    (tmp_path / kernels.name).touch()
    assert compiled_kernels(tmp_path).stat().st_size == kernels.stat().st_size
