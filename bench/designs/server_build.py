"""Compiles llama-server from the source, and with the flags, that Parley's own engine has."""

import os
import shlex
import shutil
from pathlib import Path

from bootstrap.engine import BUILD_TOOLS, Engine, Progress, flags_without_amx
from bootstrap.main import Setup
from bootstrap.steps import locked, say, succeeds
from bootstrap.virtualenv import Virtualenv
from parley.paths import cache_dir

_OPTIONS = (
    "-DCMAKE_BUILD_TYPE=Release",
    "-DBUILD_SHARED_LIBS=OFF",
    "-DLLAMA_OPENSSL=OFF",
    "-DLLAMA_USE_PREBUILT_UI=OFF",
    "-DLLAMA_BUILD_TESTS=OFF",
    "-DLLAMA_BUILD_EXAMPLES=OFF",
)


class ServerBuild(Engine):
    def __init__(self) -> None:
        super().__init__(Setup().engine.requirement)
        self.folder = cache_dir() / "llama-server" / self.key

    def program(self) -> Path:
        program, work = self.folder / "llama-server", self.folder / "work"
        with locked(self.folder / "build.lock"):
            if not program.exists():
                tools = Virtualenv(work / "tools")
                tools.require("build tools", BUILD_TOOLS)
                tools.once("source", self.key, lambda: self._fetch_source(tools, work))
                self._compile_server(tools, work).rename(program)
                shutil.rmtree(work)
        return program

    def _compile_server(self, tools: Virtualenv, work: Path) -> Path:
        say("Compiling llama-server, once: it takes some minutes.")
        source, objects = next(work.glob("source/*/vendor/llama.cpp")), work / "objects"
        env = {
            "PATH": f"{tools.python.parent}{os.pathsep}{os.environ.get('PATH', os.defpath)}",
            **flags_without_amx(),
        }
        options = (*_OPTIONS, *shlex.split(self.cmake_args))
        log_path, progress = self.folder / "build.log", Progress()
        with log_path.open("w", buffering=1) as log:

            def on_line(line: str) -> None:
                print(line, file=log)
                progress.read(line)

            def cmake(*arguments: str | Path) -> None:
                command = [tools.python.with_name("cmake"), *arguments]
                if not succeeds(command, env=env, on_line=on_line):
                    raise SystemExit(f"llama-server did not compile: the reason is in {log_path}.")

            cmake("-S", source, "-B", objects, "-G", "Ninja", *options)
            cmake("--build", objects, "--target", "llama-server")
        return objects / "bin" / "llama-server"
