"""Reads environment variables as typed values, and refuses bad ones in one sentence."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import urlsplit


class SettingError(Exception):
    """A setting cannot be used. The message is one sentence for the operator."""


class Environment:
    """A variable that is empty counts as unset."""

    def __init__(self, variables: Mapping[str, str]) -> None:
        self._variables = variables

    def text(self, name: str, default: str = "") -> str:
        value = self._variables.get(name, "").strip()
        if not value.isprintable():
            raise SettingError(f"{name} must not hold line breaks or control characters.")
        return value or default

    def integer(self, name: str, default: int, low: int, high: int) -> int:
        raw = self.text(name, str(default))
        try:
            if low <= int(raw) <= high:
                return int(raw)
        except ValueError:
            pass
        raise SettingError(f"{name} must be a whole number from {low} to {high}, not {raw!r}.")

    def seconds(self, name: str, default: float, high: int = 3600) -> float:
        raw = self.text(name, str(default))
        try:
            if 0 < float(raw) <= high:
                return float(raw)
        except ValueError:
            pass
        raise SettingError(f"{name} must be seconds, above 0 and at most {high}, not {raw!r}.")

    def choice(self, name: str, default: str, choices: Sequence[str]) -> str:
        raw = self.text(name, default)
        for choice in choices:
            if choice.lower() == raw.lower():
                return choice
        raise SettingError(f"{name} must be one of {', '.join(choices)}, not {raw!r}.")

    def url(self, name: str, default: str = "", schemes: Sequence[str] = ("http", "https")) -> str:
        raw = self.text(name, default)
        if not raw:
            return ""
        try:
            parts = urlsplit(raw)
            if parts.scheme in schemes and parts.hostname and parts.port != 0 and " " not in raw:
                return raw.rstrip("/")
        except ValueError:
            pass
        # The value is not echoed, since a URL may hold a password.
        starts = " or ".join(f"{scheme}://" for scheme in schemes)
        raise SettingError(f"{name} must be a full URL that starts with {starts}.")

    def folder(self, name: str, default: Path) -> Path:
        path = absolute(self.text(name, str(default)))
        if os.path.exists(path) and not os.path.isdir(path):
            raise SettingError(f"{name} must be a folder, but {path} is a file.")
        return path


def absolute(path: str) -> Path:
    return Path(os.path.abspath(os.path.expanduser(path)))
