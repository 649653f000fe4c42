"""Another architecture. Its weights are random, which is the hardest case for the constraint."""

from contextlib import closing

import pytest

from chat.local.backend import BackendError
from chat.local.commands import parse
from chat.local.engine import llama
from chat.local.engine.backend import Engine
from chat.local.engine.llama import Read
from chat.local.prompt import Catalog, local_prompt, user_message
from tests.chat.local.engine.random_model import MARKERS, TEMPLATE, write_gemma


def test_another_architecture_runs_from_the_same_prompt_with_its_own_template(tmp_path, kernels):
    write_gemma(tmp_path / "gemma.gguf")
    made = Engine(tmp_path / "gemma.gguf", threads=1, kernels=kernels, snapshots=tmp_path)
    with closing(made) as engine:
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
