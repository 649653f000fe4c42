import pytest

from bootstrap.engine import Engine, Progress
from bootstrap.steps import SetupError
from bootstrap.virtualenv import Virtualenv


def test_a_missing_compiler_is_reported_with_the_way_round_it(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("CXX", raising=False)
    with pytest.raises(SetupError, match=r"C\+\+ compiler.*PARLEY_LOCAL_MODEL=off"):
        Engine("llama-cpp-python==1").install(Virtualenv(tmp_path / "venv"))


def test_another_version_or_other_flags_get_a_wheel_of_their_own(monkeypatch):
    folders = {Engine(f"llama-cpp-python=={version}").folder for version in (1, 1, 2)}
    monkeypatch.setenv("CMAKE_ARGS", "-DGGML_OTHER=ON")
    assert len(folders | {Engine("llama-cpp-python==1").folder}) == 3


def test_progress_is_shown_on_standard_error_without_flooding_it(capsys):
    progress = Progress()
    progress.read("-- Detecting CXX compiler")
    for step in range(1, 401):
        progress.read(f"  [{step}/400] Building CXX object")
    output = capsys.readouterr()
    assert output.out == ""
    assert len(output.err.splitlines()) == 21
    assert output.err.endswith("100% (step 400 of 400)\n")
