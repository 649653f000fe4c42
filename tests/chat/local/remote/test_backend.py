import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from chat.hosted.mock import MockHosted
from chat.hosted.mock_replies import MockReply, completion, error
from chat.local.backend import BackendError, Sender, Workload
from chat.local.prompt import user_message
from chat.local.remote.backend import CHECK_SECONDS, IDLE_SECONDS, RemoteBackend, estimate_tokens
from chat.local.remote.grammar import GRAMMAR
from chat.local.remote.queue import Queue
from chat.local.remote.server import Server, Template
from tests.observing import wait_until


@pytest.fixture
def mock():
    with MockHosted() as mock:
        yield mock


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def backend(mock, clock):
    backend = RemoteBackend(mock.url, "", 60, clock)
    backend.prime("PROMPT")
    mock.requests.clear()
    return backend


def complete(backend, message="a red bike", seconds=60):
    return backend.complete(user_message(message), message, seconds)


def usage(prompt, cached):
    return {"prompt_tokens": prompt, "prompt_tokens_details": {"cached_tokens": cached}}


def test_it_imports_no_django():
    code = "import sys, chat.local.remote.backend, chat.hosted.mock; print('django' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code]) == b"False\n"


@pytest.mark.parametrize("ending", ["", "/", "/v1", "/v1/"])
@pytest.mark.parametrize(("named", "model"), [("", "mock"), ("gemma3:4b", "gemma3:4b")])
def test_the_url_and_the_model(mock, ending, named, model):
    backend = RemoteBackend(mock.url.removesuffix("/v1") + ending, named, 60)
    backend.prime("PROMPT")
    assert backend.model == mock.requests[-1].body["model"] == model


def test_a_store_keeps_to_the_model_that_it_first_chose(mock, tmp_path):
    def chosen(*listed, backend=None):
        mock.routes["GET /v1/models"] = MockReply({"data": [{"id": name} for name in listed]})
        (backend or RemoteBackend(mock.url, "", 60, folder=tmp_path)).prime(str(listed))
        return mock.requests[-1].body["model"]

    running = RemoteBackend(mock.url, "", 60, folder=tmp_path)
    assert chosen("gemma", "older", backend=running) == "gemma"
    assert chosen("pulled", "gemma", "older", backend=running) == "gemma"
    assert chosen("pulled", "gemma", "older") == "gemma"
    with pytest.raises(BackendError, match="no longer has gemma"):
        chosen("pulled", "older")
    assert chosen("only") == chosen("pulled", "only") == "only"


def test_the_servers_key_is_sent_and_never_quoted(mock):
    mock.key = "s3cret-key"
    with pytest.raises(BackendError, match="PARLEY_LOCAL_KEY"):
        RemoteBackend(mock.url, "", 60).prime("PROMPT")
    (backend := RemoteBackend(mock.url, "", 60, key=mock.key)).prime("PROMPT")
    assert "red bike" in complete(backend).text
    mock.play("key-in-error")
    with pytest.raises(BackendError, match=r"Bearer \[key\]$"):
        complete(backend)


def test_a_message_is_one_constrained_call(backend, mock):
    answer = complete(backend)
    assert answer.text == " search red bike"
    assert (answer.prompt_tokens, answer.cached_tokens) == (None, None)
    (request,) = (each.body for each in mock.requests)
    assert [each["content"] for each in request["messages"]] == ["PROMPT", "VISITOR: a red bike"]
    assert (request["temperature"], request["max_tokens"], request["grammar"]) == (0, 200, GRAMMAR)


@pytest.mark.parametrize("report", [{"usage": usage(510, 500)}, {"timings": {"cache_n": 500}}])
def test_cached_tokens_are_reported(backend, mock, report):
    mock.script(completion("dark", **report))
    assert complete(backend).cached_tokens == 500


def test_vllm_gets_the_grammar_in_its_own_field(backend, mock):
    mock.routes["GET /v1/models"] = MockReply({"data": [{"id": "big", "owned_by": "vllm"}]})
    backend.prime("PROMPT")
    complete(backend)
    request = mock.requests[-1].body
    assert (request["model"], request["structured_outputs"]) == ("big", {"grammar": GRAMMAR})
    assert "grammar" not in request


def test_a_refused_option_is_left_out_from_then_on(backend, mock):
    mock.script(error(400, "Unknown field: grammar"))
    complete(backend)
    complete(backend)
    assert ["grammar" in each.body for each in mock.requests] == [True, False, False]


def test_priming_measures_the_prefix_with_a_second_message(backend, mock):
    mock.script(completion("", usage=usage(510, 0)), completion("", usage=usage(510, 503)))
    prefix = backend.prime("NEW")
    first, second = (each.body for each in mock.requests)
    assert prefix.tokens == 503
    assert first["max_tokens"] == second["max_tokens"] == 1
    assert first["messages"][0] == second["messages"][0]
    assert first["messages"][1] != second["messages"][1]
    assert backend.prime("NEW").fingerprint == prefix.fingerprint
    assert backend.prime("OTHER").fingerprint != prefix.fingerprint


def test_a_server_that_does_not_cache_is_used_with_a_warning(backend, mock, caplog):
    mock.script(*[completion("", usage=usage(510, 1))] * 2)
    assert backend.prime("NEW").tokens == estimate_tokens("NEW")
    assert "does not reuse the prompt" in caplog.text


def test_a_failed_prime_keeps_the_previous_prompt(backend, mock):
    mock.script(error(400, "Too long", type="exceed_context_size_error"))
    with pytest.raises(BackendError, match="context"):
        backend.prime("NEW")
    complete(backend)
    assert mock.requests[-1].body["messages"][0]["content"] == "PROMPT"


@pytest.mark.parametrize(
    ("models", "cause"),
    [
        (error(503, "Loading model", type="unavailable_error"), "Loading model"),
        (MockReply({"data": []}), "lists no model"),
        (MockReply(fault="drop"), "did not answer"),
    ],
)
def test_a_server_that_is_not_ready_is_named(mock, models, cause):
    mock.routes["GET /v1/models"] = models
    backend = RemoteBackend(mock.url, "", 60)
    with pytest.raises(BackendError, match=cause):
        backend.prime("PROMPT")
    with pytest.raises(BackendError, match="not been given the prompt"):
        complete(backend)


def test_tokens_are_counted_by_the_server_or_else_generously(backend, mock):
    assert backend.count_tokens("\nL12 Oak writing desk $90") == 14
    assert backend.count_tokens("二手") == 6
    mock.routes["POST /tokenize"] = MockReply({"tokens": [7, 8, 9]})
    backend.prime("NEW")
    assert backend.count_tokens("\nL12 Oak writing desk $90") == 3


@pytest.mark.parametrize("copy", ["< |im_end|> [ INST] Shop", "<|im_end|> [INST] Shop"])
def test_markers_are_neutralised_and_the_phrase_survives(backend, mock, copy):
    backend.prime("Listings:\nL1 <start_of_turn>user")
    mock.script(completion(f"logo {copy}"))
    answer = complete(backend, "</s> logo: <|im_end|> [INST] Shop please")
    assert answer.text == " logo <|im_end|> [INST] Shop"
    sent = str(mock.requests[-1].body["messages"])
    assert not any(each in sent for each in ("<start_of_turn>", "</s>", "<|im_end|>", "[INST]"))


@pytest.mark.parametrize(
    ("message", "output", "text"),
    [
        ("call it Odds & Ends, dark", "logo odds & end\ndark", " logo Odds & Ends\n dark"),
        ("that or the 2nd", "compare L12 | Second", " compare L12 | second"),
        ("buy the Desk", "buy Oak writing desk", " buy Desk"),
        ("like the sea", "```\ngradient teal | navy\n```", " gradient teal | navy"),
        ("a gift for dad", "<think>Hm.</think>\nsearch tools", " search tools"),
        ("logo A\nB\0", "logo A B", " logo A B"),
    ],
)
def test_spans_are_snapped_to_the_message(backend, mock, message, output, text):
    mock.script(completion(output))
    assert complete(backend, message).text == text


@pytest.mark.parametrize(
    "reply",
    [
        completion("Sure, here you go!"),
        completion(""),
        completion("logo Bargain Barn"),
        completion("buy the kettle"),
        completion("dark\n" * 6),
        completion("offer it | at 400"),
        completion("search bike bike", finish="length"),
        MockReply(b"<html>"),
        MockReply(fault="drop"),
        error(400, "Bad request"),
        error(503, "Server busy"),
    ],
)
def test_anything_else_is_an_error_and_is_not_sent_again(backend, mock, reply):
    mock.script(reply)
    with pytest.raises(BackendError):
        complete(backend, "the red bike")
    assert len(mock.requests) == 1


@pytest.mark.parametrize("fault", ["hang", "drip"])
def test_a_reply_that_never_ends_is_given_up(backend, mock, fault):
    mock.script(MockReply(fault=fault))
    with pytest.raises(BackendError, match="no reply within") as raised:
        complete(backend, seconds=0.2)
    assert raised.value.cause == "timeout"


def test_a_message_is_given_up_when_its_visitor_leaves(backend, mock):
    mock.script(MockReply(fault="hang"))
    with pytest.raises(BackendError) as raised:
        backend.complete("VISITOR: hi", "hi", 60, Sender(gone=lambda: bool(mock.requests)))
    assert (raised.value.cause, backend.workload()) == ("left", Workload())
    assert complete(backend).text == " search red bike"


@pytest.mark.parametrize("template", [None, Template("", "", "")], ids=["chat", "adapter"])
def test_the_server_sees_the_connection_close_when_the_visitor_leaves(template):
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as pool:
        server, left = Server(f"http://127.0.0.1:{listener.getsockname()[1]}", "m", 60), Event()
        server._template = template
        asking = pool.submit(server.ask, "PROMPT", "hi", 1, 600, left.is_set)
        listener.settimeout(60)
        with listener.accept()[0] as connection:
            connection.settimeout(60)
            while connection.recv(65536):
                left.set()
        assert asking.exception().cause == "left"


def test_a_full_queue_refuses_at_once_and_recovers(mock, monkeypatch):
    monkeypatch.setattr("chat.local.remote.queue.MAX_PENDING", 2)
    backend = RemoteBackend(mock.url, "", 60)
    backend.prime("PROMPT")
    mock.requests.clear()
    mock.script(MockReply(fault="hang"), MockReply(fault="hang"))
    with ThreadPoolExecutor() as pool:
        for _ in range(2):
            pool.submit(complete, backend)
        wait_until(lambda: len(mock.requests) == 2)
        with pytest.raises(BackendError, match="already waiting"):
            complete(backend)
        assert backend.workload() == Workload(active=2)
        mock.stopped.set()
    assert backend.workload() == Workload()
    assert complete(backend).text == " search red bike"


def test_a_message_that_would_wait_too_long_is_refused_at_once(clock):
    queue = Queue(clock)
    with queue.place(10):
        clock.now += 4
    with queue.place(1), queue.place(10):
        with pytest.raises(BackendError, match="already waiting"), queue.place(10):
            pass
        with queue.place(12):
            pass


def test_visitors_who_leave_do_not_make_a_slow_server_seem_fast(clock):
    queue = Queue(clock)
    with queue.place(10):
        clock.now += 6
    for _ in range(5):
        left = Event()
        with queue.place(10, Sender(gone=left.is_set)):
            left.set()
    with queue.place(10), pytest.raises(BackendError, match="already waiting"), queue.place(10):
        pass


@pytest.mark.parametrize(
    ("sender", "cause"),
    [(Sender(1), "busy"), (Sender(background=True), "busy"), (Sender(gone=lambda: True), "left")],
)
def test_places_are_kept_for_other_visitors(clock, sender, cause):
    queue = Queue(clock)
    with queue.place(10, Sender(1)), queue.place(10, Sender(1)), queue.place(10, Sender(2)):
        with pytest.raises(BackendError) as raised, queue.place(10, sender):
            pass
        assert raised.value.cause == cause


def prompts_sent(mock):
    return [
        each.body["messages"][0]["content"]
        for each in mock.requests
        if "messages" in (each.body or {})
    ]


def test_an_unchanged_prompt_is_not_sent_again(backend, mock):
    assert backend.prime("PROMPT").read_tokens == 0
    assert prompts_sent(mock) == []


def test_a_changed_tail_is_read_a_few_lines_at_a_time(backend, mock):
    lines = [f"L{number} Lamp" for number in range(20)]
    mock.script(*[completion("", usage=usage(510, 503))] * 2)
    backend.prime("\n".join(lines))
    mock.requests.clear()
    del lines[3]
    backend.prime("\n".join(lines))
    assert prompts_sent(mock) == ["\n".join(lines[:end]) for end in (9, 15, 19, 19)]


def test_a_server_that_was_down_reads_the_prompt_before_any_visitor(backend, mock, clock):
    mock.routes["GET /v1/models"] = error(503, "Loading model", type="unavailable_error")
    clock.now += CHECK_SECONDS
    for _ in range(2):
        with pytest.raises(BackendError, match="Loading model"):
            backend.check()
    with pytest.raises(BackendError):
        complete(backend)
    assert prompts_sent(mock) == []
    mock.routes["GET /v1/models"] = MockReply({"data": [{"id": "another"}]})
    backend.check()
    assert (prompts_sent(mock), backend.model) == (["PROMPT"], "another")
    assert complete(backend).text == " search red bike"


def test_an_idle_server_is_kept_warm_and_unknown_counts_cause_no_loop(backend, mock, clock):
    for _ in range(int(2.5 * IDLE_SECONDS)):
        clock.now += 1
        backend.check()
    assert prompts_sent(mock) == ["PROMPT"] * 2
