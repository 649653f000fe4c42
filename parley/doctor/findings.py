"""What a check can find. Imports no Django."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from parley import paths

SERVE = "parley serve" if paths.INSTALLED else "./run"
MANAGE = "parley" if paths.INSTALLED else "./run manage"
PATIENCE_SECONDS = 5


@dataclass(frozen=True)
class Finding:
    level: Literal["ok", "warning", "fault"]
    text: str
    advice: str = ""


Findings = Iterator[Finding]


def ok(text: str) -> Finding:
    return Finding("ok", text)


def warning(text: str, advice: str) -> Finding:
    """The site works, or would once started, but not as well as it could."""
    return Finding("warning", text, advice)


def fault(text: str, advice: str = "") -> Finding:
    """Something that the operator has set up does not work."""
    return Finding("fault", text, advice)


def clause(reason: object) -> str:
    """An error's first line, to go inside a sentence."""
    return str(reason).strip().partition("\n")[0].rstrip(".")[:300] or type(reason).__name__


def size(count: float) -> str:
    return f"{count / 1e9:.1f} GB" if count >= 1e9 else f"{count / 1e6:.0f} MB"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
