import json
import random
from contextlib import closing

import pytest

from chat.local.engine import snapshots
from chat.local.engine.backend import Engine
from chat.local.engine.shared_prefix import PRIMING_CHUNK
from chat.local.engine.snapshots import Snapshots
from chat.local.weights.files import SHIPPED_ADAPTER
from tests.chat.local.asking import ask, first_read, prime

TOKENS, STATE = list(range(100)), bytes(range(256)) * 4


@pytest.fixture
def saved(tmp_path):
    made = Snapshots(tmp_path, "engine")
    made.save(TOKENS, STATE, 1.0)
    return made


def test_shared_restored_and_freshly_read_prefixes_give_the_same_replies(
    engine, model, kernels, tmp_path, passes
):
    messages = ["tagline: Mend it", "I'll have the oak desk", "any lamps?", "hmm", "bigger text"]

    def replies(which):
        done = [ask(which, message) for message in messages]
        return [each.text for each in done], [each.confidence for each in done]

    def started():
        return closing(
            Engine(model, SHIPPED_ADAPTER, threads=1, kernels=kernels, snapshots=tmp_path)
        )

    prime(engine, "Oak desk", "Old boots")
    prefix = prime(engine, "Oak desk", "Brass lamp")
    texts, _ = replies(engine)
    with started() as first:
        assert prime(first, "Oak desk", "Brass lamp").read_tokens == prefix.tokens
        fresh = replies(first)
    with started() as second:
        passes.clear()
        restored = prime(second, "Oak desk", "Brass lamp")
        second.check()
        assert (restored, restored.restored, first_read(passes)) == (prefix, True, prefix.tokens)
        assert replies(second) == fresh
    assert fresh[0] == texts
    with started() as changed_meanwhile:
        passes.clear()
        changed = prime(changed_meanwhile, "Oak desk", *["Kettle"] * 7)
        assert PRIMING_CHUNK < changed.read_tokens < 80
        assert len(passes) == 1


def test_only_the_newest_is_kept_and_none_above_the_bound(saved, tmp_path, monkeypatch):
    saved.save([*TOKENS, 7], STATE + b"more", 1.0)
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".bin", ".json"]
    monkeypatch.setattr(snapshots, "MAX_BYTES", 2000)
    saved.save([*TOKENS, 8], STATE * 2, 1.0)
    assert saved.load(TOKENS)[1] == STATE + b"more"


def test_another_model_or_setting_does_not_get_it(saved, tmp_path):
    assert Snapshots(tmp_path, "other").load(TOKENS) is None


def test_it_is_used_only_where_reading_was_measured_slower(saved, tmp_path):
    (path,) = tmp_path.glob("*.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"seconds_to_load": 50}))
    assert saved.load(TOKENS[:49]) is None
    assert saved.load(TOKENS[:51])[1] == STATE


def test_two_stores_neither_read_nor_evict_each_others(saved, tmp_path):
    (tmp_path / "staging").mkdir()
    staging = Snapshots(tmp_path / "staging", "engine")
    assert staging.load(TOKENS) is None
    staging.save(TOKENS, b"staging", 1.0)
    saved.save(TOKENS, STATE, 1.0)
    assert (saved.load(TOKENS)[1], staging.load(TOKENS)[1]) == (STATE, b"staging")


@pytest.mark.parametrize("suffix", [".bin", ".json"])
def test_a_damaged_file_never_gives_wrong_bytes_or_tokens(saved, tmp_path, suffix):
    chance = random.Random(1)
    for _ in range(100):
        saved.save(TOKENS, STATE, 1.0)
        (path,) = tmp_path.glob(f"*{suffix}")
        data = path.read_bytes()
        at = chance.randrange(len(data))
        rest = chance.choice([b"", bytes([data[at] ^ 1]) + data[at + 1 :]])
        path.write_bytes(data[:at] + rest)
        if found := saved.load(TOKENS):
            assert (found[0].tokens, found[1]) == (TOKENS, STATE)
        assert suffix == ".json" or not list(tmp_path.iterdir())


def test_a_folder_that_cannot_be_written_costs_only_a_warning(tmp_path, caplog):
    Snapshots(tmp_path / "missing", "engine").save(TOKENS, STATE, 1.0)
    assert "not saved" in caplog.text
