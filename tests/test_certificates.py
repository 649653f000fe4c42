"""A server on this machine with its own certificate is reached once SSL_CERT_FILE names it."""

import ssl
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import anyio
import pytest
import trustme

from chat.core.openai_client import Endpoint, NoResponse
from parley.mcp.site import Failed, Site


class Empty(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(204)
        self.end_headers()


@pytest.fixture
def authority():
    return trustme.CA()


@pytest.fixture
def url(authority):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    with HTTPServer(("127.0.0.1", 0), Empty) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever).start()
        yield f"https://127.0.0.1:{server.server_port}"
        server.shutdown()


def model_server_answers(url):
    return Endpoint(url, "key").chat({"model": "any", "messages": []}, 60).status == 204


def site_answers_an_assistant(url):
    site = Site(url, "")
    # On a thread of its own, because Playwright may keep an event loop on this one.
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(anyio.run, site.call, "POST", "/").result() == {"done": True}


@pytest.mark.parametrize("answers", [model_server_answers, site_answers_an_assistant])
def test_a_certificate_is_trusted_only_once_it_is_named(url, authority, monkeypatch, answers):
    with pytest.raises((NoResponse, Failed)):
        answers(url)
    with authority.cert_pem.tempfile() as path:
        monkeypatch.setenv("SSL_CERT_FILE", path)
        assert answers(url)
