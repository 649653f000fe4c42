import threading

import pytest
from django.core.management import CommandError, call_command

from market.core import schedule
from market.core.schedule import Job, JobFailed, all_jobs, keep_running


def fail():
    raise JobFailed("The hub is down.")


def test_a_stuck_job_and_a_failing_one_hold_up_no_other(caplog):
    stop, rounds = threading.Event(), []

    def count():
        rounds.append(1)
        if len(rounds) >= 3 and "The hub is down." in caplog.text:
            stop.set()

    keep_running([Job(stop.wait, 0), Job(fail, 0), Job(count, 0.001)], stop)
    assert caplog.text.count("The hub is down.") == 1


def test_a_job_that_crashed_is_run_again(monkeypatch, caplog):
    monkeypatch.setattr(schedule, "FIRST_RETRY_SECONDS", 0)
    stop = threading.Event()
    outcomes = [stop.set, lambda: 1 / 0]
    keep_running([Job(lambda: outcomes.pop()(), 0)], stop)
    assert "ZeroDivisionError" in caplog.text


def test_failures_back_off_to_a_ceiling():
    pauses = [Job(fail, 2).pause_after(failures) for failures in (0, 1, 2, 3, 10_000)]
    assert pauses == [2, 5, 10, 20, 600]


def test_once_runs_every_job_and_names_those_that_failed(monkeypatch):
    assert all_jobs()[-1].name == "market.jobs.send_mail"
    ran = []
    jobs = [Job(fail, 1), Job(lambda: ran.append(1), 1)]
    monkeypatch.setattr("market.management.commands.run_jobs.all_jobs", lambda: jobs)
    with pytest.raises(CommandError, match=r"test_schedule\.fail"):
        call_command("run_jobs", once=True)
    assert ran == [1]
