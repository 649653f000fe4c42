"""Runs the set-up's tools one ./run at a time, with their output on standard error."""

import contextlib
import fcntl
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

Command = Sequence[str | Path]

_held_locks: list[int] = []


class SetupError(Exception):
    """The message is one sentence for the operator."""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say("Waiting for another ./run to finish setting up.")
            fcntl.flock(file, fcntl.LOCK_EX)
        _held_locks.append(file.fileno())
        try:
            yield
        finally:
            _held_locks.pop()


def succeeds(
    command: Command,
    *,
    env: Mapping[str, str] | None = None,
    on_line: Callable[[str], None] = say,
) -> bool:
    # The tool shares the locks, so they hold while it lives even if ./run is killed outright.
    with subprocess.Popen(
        command,
        env={**os.environ, "PIP_DISABLE_PIP_VERSION_CHECK": "1", **(env or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        pass_fds=_held_locks,
        process_group=0,
    ) as process:
        assert process.stdout
        try:
            for line in process.stdout:
                on_line(line.rstrip())
            return process.wait() == 0
        except BaseException:
            _interrupt(process)
            raise


def _interrupt(process: subprocess.Popen[str]) -> None:
    """As by Ctrl-C, which pip and ninja clean up after; then by force."""
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGINT)
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.communicate(timeout=5)
        os.killpg(process.pid, signal.SIGKILL)


def quietly(command: Command) -> bool:
    try:
        return succeeds(command, on_line=lambda line: None)
    except OSError:
        return False
