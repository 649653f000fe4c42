"""Running llama-server on loopback."""

import json
import socket
import subprocess
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bench.visiting import HTTP
from chat.core.openai_client import Usage
from chat.evaluation.scoring import Json
from chat.local.engine.cores import usable_cores

_COMMON = ("--parallel", "1", "--ctx-size", "6144", "--cache-ram", "0", "--no-webui")


@dataclass(frozen=True)
class Server:
    url: str

    def post(self, path: str, body: Json) -> tuple[Json, Usage]:
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(self.url + path, json.dumps(body).encode(), headers)
        started = time.perf_counter()
        with HTTP.open(request, timeout=900) as response:
            reply = json.load(response)
        seconds, counts = time.perf_counter() - started, reply["timings"]
        prompt = counts["prompt_n"] + counts["cache_n"]
        return reply, Usage(prompt, counts["cache_n"], counts["predicted_n"], seconds)


@contextmanager
def serving(program: Path, model: Path, flags: Sequence[str]) -> Iterator[Server]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [program, "--model", model, "--port", str(port), "--threads", str(usable_cores())]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        [*map(str, command), *_COMMON, *flags], stdout=quiet, stderr=quiet
    ) as run:
        try:
            while not _healthy(f"http://127.0.0.1:{port}/health"):
                if run.poll() is not None:
                    raise SystemExit(f"llama-server did not start with {' '.join(flags)}.")
                time.sleep(0.2)
            yield Server(f"http://127.0.0.1:{port}")
        finally:
            run.terminate()


def _healthy(url: str) -> bool:
    try:
        with HTTP.open(url, timeout=5):
            return True
    except OSError:
        return False
