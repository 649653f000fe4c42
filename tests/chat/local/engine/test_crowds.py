"""Many visitors on one prefix, with the real model."""

import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from chat.local.backend import BackendError, Workload
from chat.local.engine import scheduler
from chat.local.engine.queue import MAX_WAITING, SEATS
from chat.local.engine.shared_prefix import PRIMING_CHUNK
from tests.chat.local.asking import ask, first_read, prime
from tests.observing import wait_until


@contextmanager
def held(engine):
    """Gives a way to send messages, all of which are queued before the model goes on."""
    entered, release, sent = threading.Event(), threading.Event(), []

    def send(message, **sender):
        sent.append(pool.submit(ask, engine, message, **sender))
        wait_until(lambda: engine.workload().waiting + sum(s.done() for s in sent) >= len(sent))
        return sent[-1]

    with ThreadPoolExecutor(SEATS + MAX_WAITING + 2) as pool:
        pool.submit(engine._scheduler.alone, lambda: entered.set() or release.wait())
        entered.wait()
        try:
            yield send
        finally:
            release.set()


def test_a_crowd_shares_each_pass_and_everyone_gets_their_own_words(engine, passes):
    prefix = prime(engine)
    names = ["Amber Attic", "Bruno", "Corner 9", "Dune Deals", "Élan", "Finch & Co", "Goodwin"]
    names += ["Hazel Hut", "Ivy", "Jumble", "Kiosk " + "very " * 40 + "long"]
    messages = [f'make the logo say "{name}"' for name in names] + ["any kettles?", "undo that"]
    passes.clear()
    with held(engine) as send:
        sent = [send(message, visitor=number) for number, message in enumerate(messages)]
    together, count = [each.result().text for each in sent], len(passes)
    assert first_read(passes) >= prefix.tokens
    assert together[:10] == [f" logo {name}" for name in names[:10]]
    passes.clear()
    assert together == [ask(engine, message).text for message in messages]
    assert count < len(passes) / 2


def test_past_the_bound_a_message_is_refused_before_any_other_is_answered(engine):
    left = threading.Event()
    with held(engine) as send:
        sent = [send("hi", visitor=n, gone=left.is_set) for n in range(SEATS + MAX_WAITING + 1)]
        assert sent.pop().exception().cause == "busy"
        assert not any(each.done() for each in sent)
        assert engine.workload() == Workload(active=0, waiting=len(sent))
        left.set()


def test_work_for_a_visitor_who_has_left_is_dropped(engine, passes):
    with pytest.raises(BackendError, match="has left"):
        ask(engine, "sell my red wool coat", gone=lambda: True)
    assert not passes
    with pytest.raises(BackendError, match="has left"):
        ask(engine, "get rid of my red wool coat", gone=lambda: bool(passes))
    assert len(passes) == 1
    assert ask(engine, "lose the banner").text == " hide banner"


def test_a_message_is_active_only_while_it_is_being_answered(engine):
    seen = []
    ask(engine, "undo", gone=lambda: seen.append(engine.workload()))
    assert (seen[0], seen[-1]) == (Workload(waiting=1), Workload(active=1))
    assert engine.workload() == Workload()


def test_background_work_goes_after_every_visitor(engine, passes):
    with held(engine) as send:
        background = send("sell my skis", background=True)
        visitor = send("lose the banner", visitor=1)
    assert (background.result().text, visitor.result().text) == (" sell skis", " hide banner")
    name = engine.vocabulary.name
    texts = ["".join(name(token) for read in reads for token in read.tokens) for reads in passes]
    assert "banner" in texts[0]
    assert not any("banner" in text and "skis" in text for text in texts)


def test_a_crowd_cannot_starve_priming_and_nobody_waits_for_two_chunks(engine, passes, monkeypatch):
    monkeypatch.setattr(scheduler, "LONGEST_REST_SECONDS", 0.05)
    old = prime(engine)
    primed, waits = threading.Event(), []

    def chunks():
        return sum(
            not reads[0].outputs and len(reads[0].tokens) == PRIMING_CHUNK for reads in passes
        )

    def keep_asking(visitor):
        for _ in itertools.takewhile(lambda _: not primed.is_set(), range(50)):
            seen = []
            done = ask(engine, "undo", visitor=visitor, gone=lambda s=seen: s.append(chunks()))
            waits.append((seen[-1] - seen[0], done))

    with ThreadPoolExecutor(3) as pool:
        crowd = [pool.submit(keep_asking, visitor) for visitor in range(3)]
        new = prime(engine, *["Tall brass lamp"] * 12)
        still_asking = not any(each.done() for each in crowd)
        primed.set()
    assert still_asking
    assert chunks() >= 3
    assert max(waited for waited, _ in waits) <= 1
    assert {done.text for _, done in waits} == {" undo"}
    assert any(old.tokens <= done.cached_tokens < new.tokens for _, done in waits)


def test_priming_rests_while_visitors_keep_coming_and_goes_on_in_a_lull(engine, monkeypatch):
    old, now = prime(engine), [time.monotonic()]
    monkeypatch.setattr(scheduler, "time", SimpleNamespace(monotonic=lambda: now[0]))
    now[0] += scheduler.LONGEST_REST_SECONDS
    ask(engine, "undo")
    engine._scheduler.alone(lambda: now.__setitem__(0, now[0] + scheduler.LULL_SECONDS / 2))
    with ThreadPoolExecutor(1) as pool:
        priming = pool.submit(prime, engine, "Tall brass lamp")
        assert [ask(engine, "undo").text for _ in range(3)] == [" undo"] * 3
        assert len(engine.prefix) == old.tokens
        now[0] += 60
        assert priming.result().tokens > old.tokens
