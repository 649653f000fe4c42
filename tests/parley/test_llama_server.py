import shlex
import socket
import subprocess
from contextlib import contextmanager

import pytest
import requests

from chat.local.prompt import Catalog, local_prompt, user_message
from chat.local.remote import backend as remote
from chat.local.weights.files import SHIPPED_ADAPTER
from tests.parley.sites import SHARING_THE_CORES

http = requests.Session()
http.trust_env = False


def test_the_line_has_the_model_the_adapter_and_the_operators_flags(new_site, tmp_path):
    (model := tmp_path / "my model.gguf").touch()
    site = new_site(
        {"PARLEY_LOCAL_MODEL": str(model), "PARLEY_LOCAL_ADAPTER": str(SHIPPED_ADAPTER)}
    )
    line = shlex.split(site.manage("llama_server", "--port", "9000", "--", "-ngl", "99").stdout)
    assert line[:5] == ["llama-server", "--model", str(model), "--lora", str(SHIPPED_ADAPTER)]
    assert (line[line.index("--port") + 1], line[-2:]) == ("9000", ["-ngl", "99"])
    missing = site.manage("llama_server", "--start", "--program", tmp_path / "none", check=False)
    assert "Cannot find" in missing.stderr


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@pytest.fixture
def llama_server(new_site, port):
    """Runs it as an operator would, but with no memory from which to restore a prompt."""
    host = new_site(SHARING_THE_CORES)
    command = [*host.command, "llama_server", "--start", "--port", str(port)]
    # Without vector instructions, as conda-forge builds it, this attention is three times as fast.
    flags = ["--cache-ram", "0", "--flash-attn", "off", "-ctk", "f32", "-ctv", "f32"]

    @contextmanager
    def running():
        def healthy():
            assert process.poll() is None, "It did not start: run this through .ci/llama-server."
            try:
                return http.get(f"http://127.0.0.1:{port}/health", timeout=60).ok
            except requests.ConnectionError:
                return False

        with subprocess.Popen([*command, "--", *flags], env=host.env) as process:
            try:
                host.wait_until(healthy, "llama-server", timeout=900)
                yield
            finally:
                process.kill()

    return running


@pytest.mark.llama_server
def test_a_site_stays_warm_through_a_new_listing_and_a_restart(
    new_site, llama_server, port, catalog
):
    url = f"http://127.0.0.1:{port}"
    site = new_site(
        {"PARLEY_LOCAL_MODEL": "", "PARLEY_LOCAL_URL": url, "PARLEY_CHAT_TIMEOUT": "60"}
    )

    def warm_action(message):
        site.wait_until(lambda: site.status()["local"]["state"] == "warm", "warmth", timeout=600)
        prefix = site.status()["local"]["prefix_tokens"]
        reply = site.say(message)
        assert reply["tier"] == "local"
        assert reply["usage"]["cached_tokens"] >= prefix > 250
        assert reply["usage"]["prompt_tokens"] - reply["usage"]["cached_tokens"] < 40
        return reply["actions"][0]

    with llama_server():
        site.start()
        assert warm_action("make it dark")["mode"] == "dark"
        site.manage("import_listings", catalog, "--seller", "shop")
        assert warm_action("I'll take the brass lamp")["type"] == "checkout"
    reply = site.say("brass lamp")
    assert (reply["tier"], reply["cards"][0]["sku"]) == ("keyword", "lamp")
    site.wait_until(lambda: site.status()["local"]["state"] == "error", "the loss to show")
    with llama_server():
        assert warm_action("selling my guitar for 50")["type"] == "sell"
        assert warm_action("bigger text")["text_size"] == "larger"


@pytest.mark.llama_server
def test_an_eviction_and_an_unseen_restart_are_repaired(llama_server, port, caplog):
    url, clock = f"http://127.0.0.1:{port}", [0.0]
    backend = remote.RemoteBackend(url, "", 120, lambda: clock[0])
    with llama_server():
        # Only its beginning, since it is read twice.
        prefix = backend.prime(local_prompt(Catalog(), backend.count_tokens)[:300])
        http.post(f"{url}/completion", json={"prompt": "Once", "n_predict": 1}, timeout=60)
        clock[0] += remote.IDLE_SECONDS
        backend.check()
        assert "had dropped the prompt" in caplog.text
        answer = backend.complete(user_message("bigger text"), "bigger text", 120)
        assert answer.cached_tokens >= prefix.tokens > 50
    with llama_server():
        clock[0] += remote.CHECK_SECONDS
        with pytest.raises(remote.BackendError, match="restarted"):
            backend.check()
