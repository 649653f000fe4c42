"""A model that stops in the middle of its work. No message is seated, so none is needed."""

import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import pytest

from chat.local import ipc
from chat.local.backend import ANYONE, BackendError
from chat.local.engine import scheduler as scheduling
from chat.local.engine.queue import Job
from chat.local.engine.scheduler import Scheduler
from chat.local.process import ModelProcess
from tests.chat.local.serving import served


@pytest.fixture
def stalled(clock):
    entered, release = threading.Event(), threading.Event()
    with closing(Scheduler(None, [0], 100)) as scheduler, ThreadPoolExecutor() as pool:
        pool.submit(scheduler.alone, lambda: entered.set() or release.wait())
        entered.wait()
        yield scheduler
        release.set()


def job(seconds):
    return Job(None, 15, 80, seconds, ANYONE)


@pytest.fixture
def clock(monkeypatch):
    """The scheduler's own, which stands still until a test moves it."""
    made = SimpleNamespace(now=time.monotonic())
    monkeypatch.setattr(scheduling, "time", SimpleNamespace(monotonic=lambda: made.now))
    return made


def test_a_waiting_message_gives_up_without_waiting_for_the_step_to_end(stalled):
    with pytest.raises(BackendError):
        stalled.answer(waiting := job(0.3))
    assert waiting.result.done()
    assert stalled.workload().waiting == 0


def test_nobody_joins_the_queue_behind_a_step_that_has_outlasted_their_patience(stalled, clock):
    clock.now += 7
    with pytest.raises(BackendError, match="Too many"):
        stalled.answer(refused := job(20))
    assert not refused.result.done()


def test_a_stuck_model_is_reported_to_the_supervisor(stalled, clock, tmp_path):
    process = ModelProcess()
    process._backend = stalled
    with served(tmp_path, process.respond):
        assert not ipc.is_hung(tmp_path, 60)
        clock.now += scheduling.STUCK_SECONDS + 1
        assert ipc.is_hung(tmp_path, 60)
        assert "stopped" in ipc.status(tmp_path, 60)["error"]


def test_a_scheduler_is_stuck_once_its_thread_has_ended():
    with closing(Scheduler(None, [0], 100)) as scheduler:
        assert not scheduler.is_stuck()
    assert scheduler.is_stuck()


def test_a_frozen_process_is_hung_and_an_absent_one_is_not(tmp_path):
    assert not ipc.is_hung(tmp_path, 0)
    with socket.socket(socket.AF_UNIX) as frozen:
        frozen.bind(str(ipc.socket_path(tmp_path)))
        frozen.listen(0)
        assert [ipc.is_hung(tmp_path, 0) for _ in range(3)] == [True] * 3
    assert not ipc.is_hung(tmp_path, 0)
