"""A model that stops in the middle of its work. No message is seated, so none is needed."""

import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from chat.local import ipc
from chat.local.backend import ANYONE, BackendError
from chat.local.engine import scheduler as scheduling
from chat.local.engine.queue import Job
from chat.local.engine.scheduler import Scheduler
from chat.local.process import ModelProcess
from tests.chat.local.serving import served


@pytest.fixture
def stalled():
    entered, release = threading.Event(), threading.Event()
    with closing(Scheduler(None, [0], 100)) as scheduler, ThreadPoolExecutor() as pool:
        pool.submit(scheduler.alone, lambda: entered.set() or release.wait())
        entered.wait()
        yield scheduler
        release.set()


def job(seconds):
    return Job(None, 15, 80, seconds, ANYONE)


def test_a_waiting_message_gives_up_without_waiting_for_the_step_to_end(stalled, monkeypatch):
    monkeypatch.setattr(stalled, "_step_seconds", lambda: 0)
    with pytest.raises(BackendError):
        stalled.answer(waiting := job(0.3))
    assert waiting.result.done()
    assert not stalled._queue.jobs


def test_nobody_joins_the_queue_behind_a_step_that_has_outlasted_their_patience(stalled):
    stalled._step_began -= 7
    with pytest.raises(BackendError, match="Too many"):
        stalled.answer(refused := job(20))
    assert not refused.result.done()


def test_a_stuck_model_is_reported_to_the_supervisor(stalled, tmp_path, monkeypatch):
    monkeypatch.setattr(ipc, "_STATUS_SECONDS", 60)
    process, path = ModelProcess(), ipc.socket_path(tmp_path)
    process._backend = stalled
    with served(tmp_path, process.respond):
        assert not ipc.is_hung(path)
        stalled._step_began -= scheduling.STUCK_SECONDS
        assert ipc.is_hung(path)
        assert "stopped" in ipc.call(path, {"ask": "status"}, 60)["error"]


def test_a_scheduler_is_stuck_once_its_thread_has_ended():
    with closing(Scheduler(None, [0], 100)) as scheduler:
        assert not scheduler.is_stuck()
    assert scheduler.is_stuck()


def test_a_frozen_process_is_hung_and_an_absent_one_is_not(tmp_path, monkeypatch):
    monkeypatch.setattr(ipc, "_STATUS_SECONDS", 0)
    path = ipc.socket_path(tmp_path)
    assert not ipc.is_hung(path)
    with socket.socket(socket.AF_UNIX) as frozen:
        frozen.bind(str(path))
        frozen.listen(0)
        assert [ipc.is_hung(path) for _ in range(3)] == [True] * 3
    assert not ipc.is_hung(path)
