"""A virtual environment that knows which set-up steps it has been through."""

import contextlib
import hashlib
import shutil
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from bootstrap.steps import SetupError, locked, quietly, say, succeeds


class Virtualenv:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.python = folder / "bin" / "python"

    def has(self, step: str, inputs: str) -> bool:
        with contextlib.suppress(OSError):
            return self.python.exists() and self._stamp(step).read_text() == self._digest(inputs)
        return False

    def once(self, step: str, inputs: str, action: Callable[[], None]) -> None:
        """The stamp is written last, so an interrupted step is run again."""
        if self.has(step, inputs):
            return
        with locked(self.folder / "setup.lock"):
            if not self.has(step, inputs):
                self._stamp(step).unlink(missing_ok=True)
                self._forget_partial_installs()
                self._create()
                action()
                self._stamp(step).write_text(self._digest(inputs))

    def require(self, step: str, requirements: Sequence[str]) -> None:
        def install() -> None:
            say(f"Installing the {step} into {self.folder}: {len(requirements)} packages.")
            with tempfile.NamedTemporaryFile("w", suffix=".txt") as file:
                file.write("\n".join(requirements))
                file.flush()
                self.pip("install", "-r", file.name, what=f"install the {step}")

        self.once(step, "\n".join(requirements), install)

    def pip(self, *arguments: str | Path, what: str) -> None:
        if not succeeds([self.python, "-m", "pip", "--quiet", *arguments]):
            raise SetupError(
                f"pip could not {what}: its reason is above, and ./run can be retried."
            )

    def _forget_partial_installs(self) -> None:
        """pip writes INSTALLER after a package's files, but trusts metadata that lacks it."""
        for metadata in self.folder.glob("lib/python*/site-packages/*.dist-info"):
            if not (metadata / "INSTALLER").exists():
                shutil.rmtree(metadata)

    def _create(self) -> None:
        if quietly([self.python, "-m", "pip", "--version"]):
            return
        for link in self.folder.glob("bin/python*"):
            if not link.exists():  # Its interpreter was removed, and venv would trip over it.
                link.unlink()
        for stamp in self.folder.glob("*.stamp"):
            stamp.unlink()
        if not quietly([sys.executable, "-m", "venv", self.folder]):
            raise SetupError(
                f"Python could not create the virtual environment {self.folder}:"
                " on Debian and Ubuntu, install python3-venv."
            )

    def _stamp(self, step: str) -> Path:
        return self.folder / f"{step.replace(' ', '-')}.stamp"

    def _digest(self, inputs: str) -> str:
        # Packages belong to one minor version of Python, which a system upgrade can replace.
        return hashlib.sha256(f"{sys.version_info[:2]}{inputs}".encode()).hexdigest()


def read_requirements(path: Path) -> list[str]:
    lines = (line.partition("#")[0].strip() for line in path.read_text().splitlines())
    return [line for line in lines if line and not line.startswith("-r ")]
