"""How many threads llama.cpp should use. More than the CPU quota allows is many times slower."""

import os
import re
import time
from pathlib import Path

import psutil

MAX_THREADS = 8
"""A small model's matrices are too small to share among more."""
GRACE_MILLISECONDS = 6


def usable_cores(cgroups: Path = Path("/sys/fs/cgroup")) -> int:
    limits = [psutil.cpu_count(logical=False) or os.cpu_count() or 1, MAX_THREADS]
    if hasattr(os, "sched_getaffinity"):
        limits.append(len(os.sched_getaffinity(0)))
    own = cgroups / _text(Path("/proc/self/cgroup")).rpartition("0::/")[2].strip()
    quotas = [_text(folder / "cpu.max") for folder in (own, *own.parents)]
    quotas.append(" ".join(_text(cgroups / f"cpu/cpu.cfs_{n}_us") for n in ("quota", "period")))
    for parts in map(str.split, quotas):
        if len(parts) == 2 and all(part.isdigit() for part in parts):
            limits.append(int(parts[0]) // int(parts[1]))
    return max(1, min(limits))


def idle_cores(load: Path = Path("/proc/loadavg")) -> int:
    """How many cores have nothing else to run at this moment. Without Linux's count, all."""
    cores, running = os.cpu_count() or 1, re.search(r"(\d+)/", _text(load))
    # The count is the whole host's, so it says nothing of the few that a container is pinned to.
    if not running or len(os.sched_getaffinity(0)) < cores:
        return cores
    return max(1, cores - int(running[1]) + 1)


def wait_for_cores(wanted: int) -> None:
    """Work that gives way to a visitor needs a moment to stop, and a core to do it on."""
    for _ in range(GRACE_MILLISECONDS):
        if idle_cores() >= wanted:
            return
        time.sleep(0.001)


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="ascii")
    except (OSError, ValueError):
        return ""
