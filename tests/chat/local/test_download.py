import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from chat.local.backend import BackendError
from chat.local.download import fetch

DATA = bytes(range(256)) * 400
DIGEST = hashlib.sha256(DATA).hexdigest()


class Files(BaseHTTPRequestHandler):
    def do_GET(self):
        start = int(self.headers["Range"].strip("bytes=-")) if self.path == "/ranges" else 0
        self.server.sent = len(DATA) - start
        self.send_response(206 if start else 200)
        self.end_headers()
        self.wfile.write(DATA[start:])


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Files) as files:
        files.url = f"http://127.0.0.1:{files.server_port}"
        threading.Thread(target=files.serve_forever, args=(0.01,)).start()
        yield files
        files.shutdown()


@pytest.mark.parametrize(("path", "sent"), [("/ranges", len(DATA) - 1000), ("/whole", len(DATA))])
def test_an_interrupted_download_carries_on_and_shows_progress(server, tmp_path, path, sent):
    target, lines = tmp_path / "weights", []
    target.write_bytes(DATA[:1000])
    fetch(server.url + path, target, len(DATA), DIGEST, lines.append)
    assert (target.read_bytes(), server.sent) == (DATA, sent)
    assert lines[-1].startswith("weights: 100%")


def test_a_damaged_download_is_thrown_away(server, tmp_path):
    target = tmp_path / "weights"
    target.write_bytes(b"wrong")
    with pytest.raises(BackendError, match="damaged"):
        fetch(f"{server.url}/ranges", target, len(DATA), DIGEST, print)
    assert not target.exists()
