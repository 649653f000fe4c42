import contextlib
import http.client
import signal
import socket
import subprocess
import sys
import time
from urllib.parse import urlsplit

import psutil
import pytest

from e2e.site import Site
from parley.serve import supervisor
from parley.serve.listener import host_names, listen
from parley.serve.supervisor import FAILED_CHECKS, Child, next_delay


@pytest.fixture(scope="module")
def shared_site():
    with Site({"PARLEY_LOCAL_MODEL": "off"}, demo=False) as site:
        yield site


@pytest.fixture
def site(shared_site):
    """Started again for whichever test comes after one that stopped it."""
    if shared_site.process.poll() is not None:
        shared_site.restart()
    return shared_site


def family(site):
    return psutil.Process(site.process.pid).children(recursive=True)


def alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def survivors(processes):
    deadline = time.monotonic() + 30
    while (left := list(filter(alive, processes))) and time.monotonic() < deadline:
        time.sleep(0.05)
    return left


def fetch(site, path, **headers):
    with contextlib.closing(http.client.HTTPConnection(urlsplit(site.url).netloc)) as connection:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response.status, response.headers, response.read().decode()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_stops_everything(site, number):
    processes, earlier = family(site), len(site.log())
    assert len(processes) >= 3
    site.process.send_signal(number)
    assert site.process.wait(60) == 0
    assert survivors(processes) == []
    assert "Traceback" not in site.log()[earlier:]


def test_nothing_outlives_a_killed_supervisor_and_it_starts_again(site):
    processes, url = family(site), site.url
    site.process.kill()
    assert survivors(processes) == []
    site.restart()
    assert site.url == url
    assert fetch(site, "/")[0] == 200


def test_killed_children_are_restarted(site):
    jobs, web = site.child("run_jobs"), site.child("web")
    workers = web.children()
    jobs.kill()
    web.kill()
    assert survivors([jobs, web, *workers]) == []
    assert fetch(site, "/")[0] == 200
    assert site.wait_until(lambda: site.child("run_jobs"), "a new job runner") != jobs
    assert "The job runner was killed by signal 9" in site.log()


def test_a_child_is_ended_only_when_it_seems_hung_at_every_check_in_a_row(monkeypatch, capsys):
    monkeypatch.setattr(supervisor, "CHECK_EVERY", 0)
    checks = [*[True] * (FAILED_CHECKS - 1), False, *[True] * FAILED_CHECKS]
    child = Child("model process", ["cat"], seems_hung=lambda: checks.pop(0))
    child.start()
    process = child.process
    process.send_signal(signal.SIGSTOP)
    while checks:
        assert process.poll() is None
        child.tend()
    assert process.returncode == -signal.SIGKILL
    assert "The model process stopped answering; restarting it" in capsys.readouterr().err


def test_restarts_back_off_until_a_child_stays_up():
    delays = [0]
    for _ in range(9):
        delays.append(next_delay(delays[-1], uptime=1))
    assert delays[1:] == [0.5, 1, 2, 4, 8, 16, 32, 60, 60]
    assert next_delay(60, uptime=600) == 0.5


def test_no_model_process_runs_when_the_model_is_off(site):
    assert site.child("run_jobs")
    assert not site.child("run_model")


def test_a_second_serve_of_the_same_store_is_refused(site):
    result = site.manage("serve", "--port", "0", check=False)
    assert result.returncode == 1
    (sentence,) = result.stderr.splitlines()
    assert "already serving" in sentence
    assert fetch(site, "/")[0] == 200


def test_a_taken_port_gets_one_sentence(new_site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        result = new_site().manage("serve", "--port", port, check=False)
    assert result.returncode == 1
    (sentence,) = result.stderr.splitlines()
    assert f"Port {port} is already in use" in sentence


@pytest.mark.parametrize("command", [("serve", "--port", "0"), ("clearsessions",)])
@pytest.mark.parametrize(
    ("name", "value"), [("PARLEY_CHAT_RATE", "fast"), ("DATABASE_URL", "postgres://a:b:c:d")]
)
def test_a_bad_setting_gets_one_sentence(new_site, command, name, value):
    result = new_site({name: value}).manage(*command, check=False)
    assert result.returncode == 1
    (sentence,) = result.stderr.splitlines()
    assert sentence.startswith(name)


def test_behind_an_https_proxy(new_site):
    site = new_site({"PARLEY_PUBLIC_URL": "https://shop.example", "PARLEY_TRUSTED_PROXIES": "1"})
    site.start()
    proxied = {"Host": "shop.example", "X-Forwarded-Proto": "https"}
    status, headers, _ = fetch(site, "/accounts/login/", **proxied)
    assert status == 200
    assert "Secure" in headers["Set-Cookie"]
    assert "max-age" in headers["Strict-Transport-Security"]
    assert fetch(site, "/", Host="other.example")[0] == 400


def test_static_files_are_served_and_errors_give_nothing_away(site):
    assert fetch(site, "/static/admin/css/base.css")[0] == 200
    status, _, body = fetch(site, "/no-such-page/")
    assert status == 404
    assert "DEBUG" not in body


def test_a_client_that_sends_megabytes_gets_to_read_the_refusal(site):
    with contextlib.closing(http.client.HTTPConnection(urlsplit(site.url).netloc)) as connection:
        connection.request("POST", "/api/v1/chat", b"x" * 10_000_000)
        assert connection.getresponse().status == 413


@pytest.mark.parametrize("sent", [b"Content-Len", b"Content-Length: 9000000\r\n\r\n--x\r\n"])
def test_stalled_uploads_keep_nobody_waiting(site, sent):
    url = urlsplit(site.url)
    head = (
        b"POST /sell/ HTTP/1.1\r\nHost: localhost\r\nCookie: csrftoken=" + b"a" * 32 + b"\r\n"
        b"Content-Type: multipart/form-data; boundary=x\r\n"
    )
    with contextlib.ExitStack() as stalled:
        for _ in range(120):
            upload = stalled.enter_context(socket.create_connection((url.hostname, url.port)))
            upload.sendall(head + sent)
        assert site.say("lamp")["tier"] == "keyword"


IMPATIENT_SERVER = """
import sys
from parley.serve import web, worker
worker.HEADERS_SECONDS = 0.1
web.WebServer.load = lambda self: print
options = {"worker_class": "parley.serve.worker.Worker", "control_socket_disable": True}
web.WebServer({"bind": f"fd://{sys.argv[1]}", **options}).run()
"""


def test_a_request_whose_headers_never_end_is_dropped():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = [sys.executable, "-c", IMPATIENT_SERVER, str(listener.fileno())]
        with subprocess.Popen(command, pass_fds=[listener.fileno()]) as server:
            try:
                with socket.create_connection(listener.getsockname(), timeout=60) as client:
                    client.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\nAccept")
                    assert client.recv(100) == b""
            finally:
                server.terminate()


def test_a_body_is_asked_for_once_and_one_cut_short_is_not_acted_on(site):
    url, body = urlsplit(site.url), b'{"message": "lamp"}  '
    head = (
        b"POST /api/v1/chat HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\n"
        b"Content-Type: application/json\r\nContent-Length: %d\r\n\r\n" % len(body)
    )
    for sent, answer in ((body, b"HTTP/1.1 200"), (body[:-1], b"")):
        with socket.create_connection((url.hostname, url.port), timeout=60) as client:
            client.sendall(head)
            assert client.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
            client.sendall(sent)
            if not answer:
                client.shutdown(socket.SHUT_WR)
            assert client.recv(12) == answer


def test_the_address_listened_on_is_an_allowed_host():
    with listen("localhost", 0) as listener:
        assert host_names(listener, "localhost") == ["127.0.0.1", "localhost"]
