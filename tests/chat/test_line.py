import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

from django.urls import resolve

from chat.core import line
from chat.core.line import Line
from parley.serve.worker import CHAT_PATHS
from tests.observing import wait_until


def visit(which, inside, leave):
    with which.turn() as admitted:
        inside.append(admitted)
        leave.acquire()
        inside.remove(admitted)
    return admitted.may_wait


def test_a_crowd_takes_turns_in_three_quarters_of_the_threads():
    patient, inside, leave = Line(8, 3600), [], threading.Semaphore(0)
    with ThreadPoolExecutor(20) as pool:
        crowd = [pool.submit(visit, patient, inside, leave) for _ in range(20)]
        for gone in range(15):
            wait_until(lambda n=gone: (sum(c.done() for c in crowd), len(inside)) == (n, 6))
            leave.release()
        leave.release(5)
    assert [each.result() for each in crowd] == [True] * 20


def test_those_who_waited_too_long_pass_one_at_a_time_without_a_model():
    hasty, inside, leave = Line(4, 0.03), [], threading.Semaphore(0)
    with hasty.turn(), hasty.turn(), hasty.turn(), ThreadPoolExecutor(5) as pool:
        late = [pool.submit(visit, hasty, inside, leave) for _ in range(5)]
        for gone in range(5):
            wait_until(lambda n=gone: (sum(each.done() for each in late), len(inside)) == (n, 1))
            leave.release()
    assert [each.result() for each in late] == [False] * 5


def test_one_who_stalls_does_not_hold_up_the_others_for_ever(monkeypatch):
    monkeypatch.setattr(line, "STALLED_SECONDS", 0.01)
    full = Line(1, 0)
    with full.turn(), full.turn() as stalled, full.turn() as later:
        assert (stalled.may_wait, later.may_wait) == (False, False)


def test_behind_a_slow_model_a_message_is_turned_away_without_waiting(monkeypatch):
    slow, clock = Line(1, 3600), SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr(line, "time", clock)
    with slow.turn():
        clock.monotonic = lambda: 2000
    with slow.turn() as first, slow.turn() as second:
        assert (first.may_wait, second.may_wait) == (True, False)


def test_the_web_worker_knows_both_ways_to_send_a_message():
    assert [resolve(path).url_name for path in CHAT_PATHS] == ["say", "chat"]
