import os
from unittest.mock import Mock

import pytest
from django.http import HttpResponse

from market.core import traffic
from parley.middleware import note_traffic


@pytest.fixture
def waits(settings, tmp_path, monkeypatch):
    settings.PARLEY_DATA_DIR = tmp_path
    monkeypatch.setattr(traffic.time, "sleep", sleep := Mock(wraps=traffic.time.sleep))

    def check(length=0):
        sleep.reset_mock()
        traffic.wait_for_a_lull(0.2, length)
        return sleep.called

    return check


def test_work_waits_while_a_request_is_served_but_not_for_ever(waits, rf):
    handler = note_traffic(lambda request: HttpResponse(str(waits())))
    assert (waits(), handler(rf.get("/")).text, waits()) == (False, "True", False)


@pytest.mark.parametrize(("path", "is_visit"), [("/", True), ("/api/v1/status", False)])
def test_work_waits_after_a_visit_too(waits, rf, tmp_path, path, is_visit):
    (tmp_path / "traffic.lock").touch()
    os.utime(tmp_path / "traffic.lock", (0, 0))
    note_traffic(lambda request: HttpResponse())(rf.get(path))
    assert waits(3600) == is_visit


def test_a_data_folder_that_cannot_be_written_holds_nothing_up(waits, settings, tmp_path):
    settings.PARLEY_DATA_DIR = tmp_path / "missing"
    with traffic.serving():
        assert not waits()
