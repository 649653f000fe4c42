import contextlib
import os
import sys

import pytest

from parley import __version__, cli


def printed(monkeypatch, capsys, *arguments):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.setattr(sys, "argv", ["parley", *arguments])
    with contextlib.suppress(SystemExit):
        cli.main()
    return capsys.readouterr().out


@pytest.mark.parametrize("word", ["--version", "version"])
def test_the_version_is_parleys_and_not_djangos(monkeypatch, capsys, word):
    assert printed(monkeypatch, capsys, word) == f"Parley {__version__}\n"


@pytest.mark.parametrize("name", ["serve", "doctor", "mcp"])
def test_help_gives_the_flags_that_a_command_really_takes(monkeypatch, capsys, name):
    text = printed(monkeypatch, capsys, "help", name)
    assert text == printed(monkeypatch, capsys, name, "--help")
    assert text.startswith("usage:")
    assert "--settings" not in text
