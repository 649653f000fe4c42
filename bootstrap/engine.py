"""Compiles llama-cpp-python once per machine, and keeps the wheel in the user's cache folder."""

import hashlib
import os
import platform
import re
import shlex
import shutil
import sys
import tarfile
from pathlib import Path

from bootstrap.steps import SetupError, locked, say, succeeds
from bootstrap.virtualenv import Virtualenv
from parley.paths import cache_dir

PACKAGE = "llama-cpp-python"
BUILD_TOOLS = ["scikit-build-core>=0.9.2", "cmake>=3.21,<5", "ninja"]


class Engine:
    def __init__(self, requirement: str) -> None:
        self.requirement = requirement
        # Its defaults suit this CPU. Only the part that reads images is left out, to save time.
        self.cmake_args = f"-DLLAVA_BUILD=OFF {os.environ.get('CMAKE_ARGS', '')}".strip()
        # The code is compiled for this very CPU, and a home folder may be shared between machines.
        machine = f"{platform.system()} {platform.machine()} {_cpu_features()} {self.cmake_args}"
        digest = hashlib.sha256(machine.encode()).hexdigest()[:12]
        python = f"py{sys.version_info.major}{sys.version_info.minor}"
        self.key = f"{requirement.replace('==', '-')}-{python}-{digest}"
        self.folder = cache_dir() / "wheels" / self.key

    def wheel(self) -> Path | None:
        return next(self.folder.glob("*.whl"), None)

    def install(self, venv: Virtualenv) -> None:
        if venv.has("engine", self.key):
            return
        # Built outside the environment's lock, so other commands work meanwhile.
        wheel = self.build()
        arguments = ("install", "--no-deps", "--force-reinstall", wheel)
        venv.once("engine", self.key, lambda: venv.pip(*arguments, what=f"install {wheel}"))

    def _check_compiler(self) -> None:
        named = shlex.split(os.environ.get("CXX", ""))[:1]
        if not any(shutil.which(name) for name in named or ("c++", "g++", "clang++")):
            raise SetupError(
                "The local model needs a C++ compiler: install one (build-essential on Debian and"
                " Ubuntu), or set PARLEY_LOCAL_MODEL=off to serve without it."
            )

    def build(self) -> Path:
        if wheel := self.wheel():
            return wheel
        self._check_compiler()
        with locked(self.folder / "build.lock"):
            if wheel := self.wheel():
                return wheel
            # Source, tools and objects keep their paths, so ninja resumes an interrupted build.
            work = self.folder / "work"
            tools = Virtualenv(work / "tools")
            tools.require("build tools", BUILD_TOOLS)
            tools.once("source", self.key, lambda: self._fetch_source(tools, work))
            built = self._compile(tools, work)
            wheel = built.rename(self.folder / built.name)
            shutil.rmtree(work)
            return wheel

    def _fetch_source(self, tools: Virtualenv, work: Path) -> None:
        say("Downloading llama.cpp's source.")
        for leftover in ("download", "source", "objects"):
            shutil.rmtree(work / leftover, ignore_errors=True)
        tools.pip(
            *("download", "--no-deps", "--no-build-isolation", "--no-binary", PACKAGE),
            *("--dest", work / "download", self.requirement),
            what=f"download {self.requirement}",
        )
        with tarfile.open(next((work / "download").glob("*.tar.gz"))) as archive:
            archive.extraction_filter = getattr(tarfile, "data_filter", None)
            archive.extractall(work / "source")

    def _compile(self, tools: Virtualenv, work: Path) -> Path:
        say(
            "Compiling llama.cpp, once: it takes a few minutes."
            " If it is interrupted, ./run carries on where it stopped."
        )
        source = next(path for path in (work / "source").iterdir() if path.is_dir())
        _leave_out_common_library(source / "CMakeLists.txt")
        shutil.rmtree(work / "wheel", ignore_errors=True)
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 2
        env = {
            "PATH": f"{tools.python.parent}{os.pathsep}{os.environ.get('PATH', os.defpath)}",
            "CMAKE_ARGS": self.cmake_args,
            "CMAKE_GENERATOR": "Ninja",
            # Each compiler takes up to a gigabyte.
            "CMAKE_BUILD_PARALLEL_LEVEL": os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL")
            or str(min(cores, 8)),
            "SKBUILD_BUILD_DIR": str(work / "objects"),
            "PYTHONUNBUFFERED": "1",
        }
        command = ["-m", "pip", "wheel", "--verbose", "--no-deps", "--no-build-isolation"]
        log_path = self.folder / "build.log"
        with log_path.open("w", buffering=1) as log:
            progress = Progress()

            def on_line(line: str) -> None:
                print(line, file=log)
                progress.read(line)

            if not succeeds(
                [tools.python, *command, "--wheel-dir", work / "wheel", source],
                env=env,
                on_line=on_line,
            ):
                # A failed configuration is remembered, and would outlast its cause.
                (work / "objects" / "CMakeCache.txt").unlink(missing_ok=True)
                raise SetupError(f"llama.cpp did not compile: the reason is in {log_path}.")
        return next((work / "wheel").glob("*.whl"))


class Progress:
    """Turns ninja's `[12/340] Building ...` lines into one line for every 5%."""

    def __init__(self) -> None:
        self._shown = -1

    def read(self, line: str) -> None:
        if step := re.match(r"\s*\[(\d+)/([1-9]\d*)\]", line):
            percent = 100 * int(step[1]) // int(step[2])
            if percent // 5 != self._shown:
                self._shown = percent // 5
                say(f"Compiling llama.cpp: {percent}% (step {step[1]} of {step[2]})")


def _leave_out_common_library(cmake_lists: Path) -> None:
    """It is half of the build, Python never loads it, and the package lets no flag turn it off."""
    text = cmake_lists.read_bytes()
    if b"LLAMA_BUILD_COMMON ON" in text:
        draft = cmake_lists.with_suffix(".part")
        draft.write_bytes(text.replace(b"LLAMA_BUILD_COMMON ON", b"LLAMA_BUILD_COMMON OFF"))
        draft.replace(cmake_lists)


def _cpu_features() -> str:
    try:
        with open("/proc/cpuinfo") as info:
            line = next((line for line in info if line.startswith(("flags", "Features"))), "")
    except OSError:
        return platform.processor()
    return " ".join(sorted(line.partition(":")[2].split()))
