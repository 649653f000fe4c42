"""How web workers talk to the model process: one line of JSON each way, over a Unix socket."""

import contextlib
import hashlib
import json
import os
import socket
import socketserver
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from chat.core.disconnects import Gone, has_hung_up, is_readable

Json = dict[str, Any]
_LONGEST_SOCKET_PATH = 100
_LONGEST_LINE = 64 * 1024
_WATCH_SECONDS = 0.1


class Abandoned(Exception):
    """Whoever the call was made for has left."""


def socket_path(data_dir: Path) -> Path:
    path = data_dir.resolve() / "model.sock"
    if len(os.fsencode(path)) <= _LONGEST_SOCKET_PATH:
        return path
    digest = hashlib.sha256(os.fsencode(path)).hexdigest()[:16]
    return Path(tempfile.gettempdir()) / f"parley-{digest}.sock"


def call(data_dir: Path, request: Json, timeout: float, gone: Gone = lambda: False) -> Json:
    """Raises OSError when the process is not there, dies or is too slow."""
    deadline = time.monotonic() + timeout
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(max(timeout, _WATCH_SECONDS))
        connection.connect(str(socket_path(data_dir)))
        connection.sendall(json.dumps(request).encode() + b"\n")
        while not is_readable(connection, _WATCH_SECONDS):
            if gone():
                raise Abandoned
            if time.monotonic() > deadline:
                raise TimeoutError("timed out")
        with connection.makefile("rb") as stream:
            line = stream.readline(_LONGEST_LINE)
    if not line.endswith(b"\n"):
        raise ConnectionError("The model process closed the connection.")
    return dict(json.loads(line))


def status(data_dir: Path, timeout: float) -> Json:
    return call(data_dir, {"ask": "status"}, timeout)


def is_hung(data_dir: Path, timeout: float = 1) -> bool:
    """A process that is not listening is starting or dead, which is not the same."""
    try:
        return bool(status(data_dir, timeout)["stuck"])
    except OSError as error:
        # The second means that its backlog of connections is full.
        return isinstance(error, TimeoutError | BlockingIOError)


def listen(data_dir: Path, respond: Callable[[Json, Gone], Json]) -> socketserver.BaseServer:
    class Handler(socketserver.StreamRequestHandler):
        def handle(self) -> None:
            if line := self.rfile.readline(_LONGEST_LINE):
                reply = respond(json.loads(line), lambda: has_hung_up(self.connection))
                with contextlib.suppress(ConnectionError):
                    self.wfile.write(json.dumps(reply).encode() + b"\n")

    class Server(socketserver.ThreadingUnixStreamServer):
        daemon_threads = True
        request_queue_size = 128

    path = socket_path(data_dir)
    path.unlink(missing_ok=True)
    server = Server(str(path), Handler)
    path.chmod(0o600)
    return server
