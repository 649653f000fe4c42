import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from bootstrap.browser import system_browser
from bootstrap.main import Setup
from bootstrap.steps import SetupError

ROOT = Path(__file__).parents[2]
PATH = f"{Path(sys.executable).parent}:{os.environ['PATH']}"


@pytest.fixture
def checkout(tmp_path):
    """A checkout in which nothing has been set up."""
    for name in ("bootstrap", "parley"):
        shutil.copytree(ROOT / name, tmp_path / name)
    for name in ("run", "requirements.txt"):
        shutil.copy(ROOT / name, tmp_path)
    return tmp_path


def refusal(checkout, *arguments, path=PATH):
    result = subprocess.run(
        [checkout / "run", *arguments],
        env={**os.environ, "PATH": path},
        capture_output=True,
        text=True,
    )
    assert result.returncode != 0
    assert result.stdout == ""
    assert not (checkout / ".venv").exists()
    (sentence,) = result.stderr.splitlines()
    return sentence


@pytest.mark.parametrize(
    "arguments", [["--prot"], ["--port", "http"], ["--port", "70000"], ["tset"]]
)
def test_a_bad_argument_is_named_before_any_set_up(checkout, arguments):
    assert arguments[-1] in refusal(checkout, *arguments)


@pytest.mark.parametrize("command", [[], ["staging"]])
def test_a_taken_port_is_reported_before_any_set_up(checkout, command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert "already in use" in refusal(checkout, *command, "--port", port)


def test_the_browser_can_be_named_in_the_settings_file(tmp_path, monkeypatch):
    (tmp_path / ".env").write_text("PARLEY_BROWSER=my-own-chrome")
    monkeypatch.setenv("PARLEY_ENV_FILE", str(tmp_path / ".env"))
    monkeypatch.setenv("PARLEY_BROWSER", "")
    monkeypatch.delenv("PARLEY_BROWSER")
    setup = Setup()
    setup.venv = SimpleNamespace(folder=tmp_path, python=sys.executable, require=lambda *_: None)
    with pytest.raises(SetupError, match="not 'my-own-chrome'"):
        setup.command_for(["test"])


def test_the_headless_browser_is_chosen_unless_a_window_is_wanted(tmp_path, monkeypatch):
    for name in ("chromium", "chromium-headless-shell"):
        (tmp_path / name).symlink_to(shutil.which("true"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("PARLEY_BROWSER", raising=False)
    assert system_browser() == str(tmp_path / "chromium-headless-shell")
    assert system_browser(headed=True) == str(tmp_path / "chromium")


def test_a_missing_python_gets_one_sentence(checkout):
    (checkout / "bin").mkdir()
    (checkout / "bin/dirname").symlink_to(shutil.which("dirname"))
    assert "Python 3.11" in refusal(checkout, path=str(checkout / "bin"))
