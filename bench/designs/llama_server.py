"""Running llama-server on loopback, with Parley's weights, adapter and tokens."""

import json
import socket
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bench.visiting import HTTP
from chat.core.openai_client import Usage
from chat.evaluation.scoring import Json
from chat.local.backend import MAX_COMPLETION_TOKENS
from chat.local.engine.cores import usable_cores
from chat.local.engine.template import Template
from chat.local.prompt import user_message
from chat.local.weights.files import SHIPPED_ADAPTER

_GREEDY = {"temperature": 0, "samplers": ["top_k"], "top_k": 1}
_DRAFTING = "--spec-type ngram-simple --spec-ngram-simple-size-n {} --spec-ngram-simple-size-m {}"
_CELLS = 1280


@dataclass(frozen=True)
class Settings:
    flash: str = "off"
    cache: str = "f16"
    draft: tuple[int, int] | None = None
    """How many tokens must match earlier ones, and how many are then drafted."""
    slots: int = 1
    unified: bool = False

    def __str__(self) -> str:
        flags = [
            f"--flash-attn {self.flash} -ctk {self.cache} -ctv {self.cache}",
            f"--parallel {self.slots}",
            *(["--kv-unified"] if self.unified else []),
            *([_DRAFTING.format(*self.draft)] if self.draft else []),
        ]
        return " ".join(flags)


@dataclass(frozen=True)
class Server:
    url: str
    template: Template
    prefix: list[int]

    def prime(self, slots: int) -> None:
        """Slots cannot share a prefix, so one reads it and the others get a copy."""
        self._post("/completion", self._request(user_message("hello"), 1) | {"id_slot": 0})
        for slot in range(slots):
            action = "restore" if slot else "save"
            self._post(f"/slots/{slot}?action={action}", {"filename": "prefix"})

    def complete(self, user: str) -> tuple[str, Usage]:
        """No grammar is set, since one could only slow it."""
        started = time.perf_counter()
        reply = self._post("/completion", self._request(user, MAX_COMPLETION_TOKENS))
        seconds, counts = time.perf_counter() - started, reply["timings"]
        # With an activated adapter, it always reads the prefix's last token again.
        if (cached := counts["cache_n"]) < len(self.prefix) - 1:
            raise SystemExit(f"llama-server reused {cached} of {len(self.prefix)} cached tokens.")
        usage = Usage(counts["prompt_n"] + cached, cached, counts["predicted_n"], seconds)
        return reply["content"], usage

    def _request(self, user: str, most: int) -> Json:
        return {"prompt": self.prefix + self.template.turn(user), "n_predict": most, **_GREEDY}

    def _post(self, path: str, body: Json) -> Json:
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(self.url + path, json.dumps(body).encode(), headers)
        with HTTP.open(request, timeout=900) as response:
            reply: Json = json.load(response)
        return reply


@contextmanager
def serving(
    program: Path, model: Path, template: Template, prefix: list[int], settings: Settings
) -> Iterator[Server]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [
        *(program, "--model", model, "--lora", SHIPPED_ADAPTER, "--port", port),
        *("--threads", usable_cores(), "--ctx-size", _CELLS * settings.slots),
        # A prompt cache outside the slots would empty the idle ones.
        *("--cache-ram", 0, "--no-ui", *str(settings).split()),
    ]
    server = Server(f"http://127.0.0.1:{port}", template, prefix)
    with (
        tempfile.TemporaryDirectory() as folder,
        open(Path(folder, "log"), "wb") as log,
        subprocess.Popen(
            [*map(str, command), "--slot-save-path", folder], stdout=log, stderr=log
        ) as run,
    ):
        try:
            while not _healthy(server):
                if run.poll() is not None:
                    raise SystemExit(f"llama-server did not start:\n{Path(log.name).read_text()}")
                time.sleep(0.1)
            server.prime(settings.slots)
            yield server
        finally:
            run.terminate()


def _healthy(server: Server) -> bool:
    try:
        with HTTP.open(f"{server.url}/health", timeout=5):
            return True
    except OSError:
        return False
