import pytest

from chat.local.backend import BackendError
from chat.local.cores import usable_cores
from chat.local.files import DEFAULT_MODEL, SHIPPED_ADAPTER, adapter_file, model_file


def test_only_the_default_model_gets_our_adapter():
    assert adapter_file(DEFAULT_MODEL, "") == SHIPPED_ADAPTER
    assert adapter_file("/models/SmolLM2-360M-Instruct", "") == SHIPPED_ADAPTER
    assert adapter_file(DEFAULT_MODEL, "off") is None
    assert adapter_file("/models/gemma3-4b.gguf", "") is None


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
