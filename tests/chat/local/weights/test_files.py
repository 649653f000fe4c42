from types import SimpleNamespace

import pytest

from chat.local.backend import BackendError
from chat.local.engine import llama
from chat.local.engine.cores import idle_cores, usable_cores, wait_for_cores
from chat.local.weights.files import (
    DEFAULT_MODEL,
    DEFAULT_WEIGHTS,
    SHIPPED_ADAPTER,
    adapter_file,
    check_fit,
    model_file,
)


def test_only_the_default_model_gets_our_adapter():
    assert adapter_file(DEFAULT_MODEL, "") == SHIPPED_ADAPTER
    assert adapter_file("/models/SmolLM2-360M-Instruct", "") == SHIPPED_ADAPTER
    assert adapter_file(DEFAULT_MODEL, "off") is None
    assert adapter_file("/models/gemma3-4b.gguf", "") is None


@pytest.fixture
def folder(tmp_path, monkeypatch):
    def convert(source, work, quant, report):
        (work / "made").write_bytes(b"weights")
        return work / "made"

    monkeypatch.setattr("chat.local.weights.files._convert", convert)
    (folder := tmp_path / "SmolLM2-360M-Instruct").mkdir()
    (folder / "model.safetensors").write_bytes(b"abc")
    return folder


@pytest.mark.parametrize("came_with_checksum", [True, False])
def test_a_model_whose_bytes_have_changed_is_made_again(folder, tmp_path, came_with_checksum):
    said = []
    made = model_file(str(folder), tmp_path / "cache", "Q8_0")
    if not came_with_checksum:
        made.with_suffix(".gguf.sha256").unlink()
        model_file(str(folder), tmp_path / "cache", "Q8_0")
    made.write_bytes(b"weighty")
    with pytest.raises(BackendError, match="does not match"):
        model_file(str(made), tmp_path / "cache", "Q8_0")
    assert model_file(str(folder), tmp_path / "cache", "Q8_0", said.append) == made
    assert made.read_bytes() == b"weights"
    assert "is damaged" in said[0]


def test_our_adapter_is_refused_on_other_weights_of_the_same_name(folder, tmp_path):
    made = model_file(str(folder), tmp_path / "cache", "Q8_0")
    with pytest.raises(BackendError, match=f"begins ba7816bf8f01, not {DEFAULT_WEIGHTS[:12]}"):
        check_fit(made, adapter_file(str(folder), ""))
    check_fit(made, adapter_file(str(folder), "off"))
    check_fit(made, adapter_file(str(folder), "my-own.gguf"))


@pytest.mark.parametrize(
    ("features", "repacks"),
    [
        ("AVX512 = 1 | AVX512_VNNI = 1 | AMX_INT8 = 1 | REPACK = 1", False),
        ("AVX512 = 1 | AVX512_VNNI = 1 | REPACK = 1", True),
        ("NEON = 1 | MATMUL_INT8 = 1 | REPACK = 1", True),
    ],
)
def test_repacking_is_given_up_only_by_a_build_that_would_use_amx(
    tmp_path, monkeypatch, features, repacks
):
    asked = []
    monkeypatch.setattr(llama.c, "llama_print_system_info", lambda: f"CPU : {features} | ".encode())
    monkeypatch.setattr(llama.c, "llama_model_load_from_file", lambda _, with_: asked.append(with_))
    with pytest.raises(BackendError):
        llama.Llama(tmp_path / "model.gguf", None, threads=1, context=64, sequences=1)
    assert [params.use_extra_bufts for params in asked] == [repacks]


@pytest.mark.parametrize(
    ("config", "cause"), [('{"model_type": "gemma3"}', r"use a \.gguf"), ("{", "cannot be read")]
)
def test_a_folder_that_cannot_be_converted_says_why_and_leaves_no_model(tmp_path, config, cause):
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "config.json").write_text(config)
    with pytest.raises(BackendError, match=cause):
        model_file(str(tmp_path / "model"), tmp_path / "cache", "Q8_0")
    assert not list((tmp_path / "cache").glob("*.gguf"))


def test_a_missing_file_is_not_taken_for_a_name_to_download(tmp_path):
    with pytest.raises(BackendError, match=r"is not a \.gguf file"):
        model_file("models/missing.gguf", tmp_path, "Q8_0")


@pytest.mark.parametrize(
    "files",
    [
        {"cpu.max": "150000 100000\n"},
        {"cpu.max": "20000 100000\n"},
        {"cpu/cpu.cfs_quota_us": "100000\n", "cpu/cpu.cfs_period_us": "100000\n"},
    ],
)
def test_threads_follow_the_cpu_quota_rounded_down(tmp_path, files):
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert usable_cores(tmp_path) == 1


@pytest.mark.parametrize(
    ("running", "allowed", "idle"),
    [("1/180", 8, 8), ("3/180", 8, 6), ("40/180", 8, 1), ("", 8, 8), ("40/180", 2, 8)],
)
def test_a_pass_leaves_other_work_its_cores(tmp_path, monkeypatch, running, allowed, idle):
    monkeypatch.setattr("os.cpu_count", lambda: 8)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: set(range(allowed)))
    (tmp_path / "loadavg").write_text(f"0.52 0.31 0.20 {running} 4711")
    assert idle_cores(tmp_path / "loadavg") == idle


@pytest.mark.parametrize(("idle", "naps"), [([2], 0), ([1, 1, 2], 2), ([1] * 99, 6)])
def test_a_first_pass_waits_a_moment_for_busy_cores(monkeypatch, idle, naps):
    slept = []
    monkeypatch.setattr("chat.local.engine.cores.idle_cores", iter(idle).__next__)
    monkeypatch.setattr("chat.local.engine.cores.time", SimpleNamespace(sleep=slept.append))
    wait_for_cores(2)
    assert len(slept) == naps
