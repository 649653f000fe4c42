from unittest.mock import Mock

import pytest
from django.http import HttpResponse

from market.core import traffic
from parley.middleware import note_traffic


@pytest.fixture
def waits(settings, tmp_path, monkeypatch):
    settings.PARLEY_DATA_DIR = tmp_path
    monkeypatch.setattr(traffic.time, "sleep", sleep := Mock(wraps=traffic.time.sleep))

    def check():
        sleep.reset_mock()
        traffic.wait_for_a_lull(0.2)
        return sleep.called

    return check


def test_work_waits_while_a_request_is_served_but_not_for_ever(waits, rf):
    handler = note_traffic(lambda request: HttpResponse(str(waits())))
    assert (waits(), handler(rf.get("/")).text, waits()) == (False, "True", False)


def test_a_data_folder_that_cannot_be_written_holds_nothing_up(waits, settings, tmp_path):
    settings.PARLEY_DATA_DIR = tmp_path / "missing"
    with traffic.serving():
        assert not waits()
