"""How web workers talk to the model process: one line of JSON each way, over a Unix socket."""

import contextlib
import hashlib
import json
import os
import socket
import socketserver
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

Json = dict[str, Any]
_LONGEST_SOCKET_PATH = 100
_LONGEST_LINE = 64 * 1024


def socket_path(data_dir: Path) -> Path:
    path = data_dir.resolve() / "model.sock"
    if len(os.fsencode(path)) <= _LONGEST_SOCKET_PATH:
        return path
    digest = hashlib.sha256(os.fsencode(path)).hexdigest()[:16]
    return Path(tempfile.gettempdir()) / f"parley-{digest}.sock"


def call(path: Path, request: Json, timeout: float) -> Json:
    """Raises OSError when the process is not there, dies or is too slow."""
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(timeout)
        connection.connect(str(path))
        connection.sendall(json.dumps(request).encode() + b"\n")
        with connection.makefile("rb") as stream:
            line = stream.readline(_LONGEST_LINE)
    if not line.endswith(b"\n"):
        raise ConnectionError("The model process closed the connection.")
    return dict(json.loads(line))


def listen(path: Path, respond: Callable[[Json], Json]) -> socketserver.BaseServer:
    class Handler(socketserver.StreamRequestHandler):
        def handle(self) -> None:
            if line := self.rfile.readline(_LONGEST_LINE):
                reply = json.dumps(respond(json.loads(line))).encode() + b"\n"
                with contextlib.suppress(BrokenPipeError):
                    self.wfile.write(reply)

    class Server(socketserver.ThreadingUnixStreamServer):
        daemon_threads = True
        request_queue_size = 128

    path.unlink(missing_ok=True)
    server = Server(str(path), Handler)
    path.chmod(0o600)
    return server
