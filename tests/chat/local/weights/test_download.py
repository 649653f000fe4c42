"""Against a hub that, like many mirrors, serves files by name and answers 404 to all else."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from chat.local.backend import BackendError
from chat.local.weights.download import download_checkpoint
from chat.local.weights.files import weights_digest

WEIGHTS = bytes(range(256)) * 100_000
SETTINGS = {
    "config.json": b"{}",
    "tokenizer.json": b"{}",
    "tokenizer_config.json": b'{"chat_template": ""}',
}


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.asked.append(self.path)
        found = self.server.files.get(self.path.removeprefix("/acme/tiny/resolve/main/"), 404)
        status, body = (found, b"") if isinstance(found, int) else (200, found)
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("X-Repo-Commit", "0" * 40)
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.asked = dict(SETTINGS), []
        url = f"http://127.0.0.1:{server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, url)
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_a_checkpoint_is_fetched_by_name_once_and_shows_progress(hub, tmp_path, capsys):
    hub.files["model.safetensors"], lines = WEIGHTS, []
    download_checkpoint("acme/tiny", tmp_path, lines.append)
    assert weights_digest(tmp_path) == hashlib.sha256(WEIGHTS).hexdigest()
    assert {path.rpartition("/")[2] for path in hub.asked} == set(hub.files)
    assert len(lines) > 1
    assert lines[-1] == "Downloading tiny: 100% of 26 MB"
    assert "%|" not in capsys.readouterr().err
    hub.asked.clear()
    download_checkpoint("acme/tiny", tmp_path)
    assert hub.asked == []


def test_shards_and_a_template_of_its_own_are_found(hub, tmp_path):
    index = {"weight_map": {"a": "one.safetensors", "b": "../two.safetensors"}}
    hub.files |= {
        "tokenizer_config.json": b"{}",
        "chat_template.jinja": b"{{ messages }}",
        "model.safetensors.index.json": json.dumps(index).encode(),
        "one.safetensors": b"1",
        "two.safetensors": b"2",
    }
    download_checkpoint("acme/tiny", tmp_path)
    assert {path.name for path in tmp_path.iterdir() if path.is_file()} == set(hub.files)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"config.json": 404}, r"config\.json of acme/tiny .*\(the hub answered 404\)"),
        ({"model.safetensors": 403}, r"model\.safetensors of acme/tiny .*answered 403"),
        ({}, "no safetensors weights for acme/tiny"),
        ({"tokenizer_config.json": b"<html>"}, "cannot be read"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(hub, tmp_path, files, cause):
    hub.files |= files
    with pytest.raises(BackendError, match=cause):
        download_checkpoint("acme/tiny", tmp_path)
