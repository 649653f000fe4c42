from collections import Counter
from datetime import UTC, datetime, timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.utils import timezone

from chat.hosted import parking, tier
from chat.hosted.config import configured_services
from chat.hosted.failures import Failure
from chat.hosted.mock import MockHosted
from chat.hosted.mock_replies import error
from chat.hosted.models import ServiceState
from chat.hosted.report import report
from chat.tiers import TierUnavailable
from tests.chat.hosted.conftest import in_threads
from tests.observing import wait_until


def fail(ask):
    with pytest.raises(TierUnavailable):
        ask()


@pytest.fixture
def parked(ask, mock):
    mock.quota = 0
    mock.reset_at = datetime.now(UTC).replace(microsecond=0) + timedelta(hours=3)
    fail(ask)
    mock.quota = None


def test_the_quota_parks_it_until_the_reset(ask, mock, parked, monkeypatch):
    assert tier.status() == {"state": "parked", "until": mock.reset_at.isoformat()}
    fail(ask)
    assert len(mock.requests) == 1

    monkeypatch.setattr(timezone, "now", lambda: mock.reset_at)
    assert tier.status() == {"state": "ready", "until": None}
    assert ask().tier == "hosted"


def test_the_database_alone_says_whether_it_is_parked(ask, mock):
    ask()
    until = timezone.now() + timedelta(hours=1)
    ServiceState.objects.create(pk=configured_services()[0].fingerprint(), parked_until=until)
    fail(ask)
    assert len(mock.requests) == 1
    ServiceState.objects.all().delete()
    assert ask().tier == "hosted"


@pytest.mark.parametrize("name", ["PARLEY_HOSTED_KEY", "PARLEY_HOSTED_URL"])
def test_changing_the_account_unparks_it(ask, parked, settings, name):
    with MockHosted() as other:
        setattr(settings, name, other.url if name.endswith("URL") else "another")
        assert tier.status()["state"] == "ready"
        assert ask().tier == "hosted"


def test_calls_still_in_flight_do_not_shorten_a_park(ask, mock):
    (service,) = configured_services()
    mock.script(error(503, "Busy"))
    fail(ask)
    before = parking.standing_of(service)
    mock.quota = 0
    fail(ask)
    brief = Failure("busy", wait=timedelta(seconds=5), scope="account")
    parking.record_failure(service=service, failure=brief, now=timezone.now())
    parking.record_success(before=before, refused=())
    assert tier.status()["until"] == mock.reset_at.isoformat()


def test_a_good_reply_forgives_earlier_faults(ask, mock):
    for _ in range(2):
        mock.script(error(500, "Oops"), error(500, "Oops"))
        fail(ask)
        fail(ask)
        assert ask().tier == "hosted"


def test_a_lasting_outage_backs_off_to_ten_minutes(ask, mock, monkeypatch):
    now = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now)
    mock.script(*[error(500, "Oops")] * 9)
    parks = []
    for _ in range(9):
        fail(ask)
        until = report().until or now
        parks.append((until - now).seconds)
        now = until
    assert parks == [0, 0, 30, 60, 120, 240, 480, 600, 600]


def test_the_operator_can_see_why_and_resume(ask, parked, settings):
    def run(*options):
        return call_command("hosted_status", *options, stdout=StringIO(), skip_checks=True)

    assert "the daily quota is spent" in run()
    assert run("--resume") == "mock is ready.\nCalls since 00:00 UTC: 1."
    assert ask().tier == "hosted"
    settings.PARLEY_HOSTED_KEY = ""
    assert "PARLEY_HOSTED_KEY" in run()


@pytest.fixture
def park_is_over(cause, mock, clock):
    mock.play("daily-quota", times=1)
    assert cause() == "quota"
    clock.now = report().until
    mock.requests.clear()


@pytest.mark.django_db(transaction=True)
def test_after_a_park_one_message_probes_and_the_rest_pass_by(cause, mock, park_is_over):
    mock.play("hang", times=1)
    messages = in_threads(cause, 8)
    wait_until(lambda: sum(message.done() for message in messages) == 7 and mock.stalled)
    assert (len(mock.requests), report().models[0].state) == (1, "probing")
    mock.stopped.set()
    assert Counter(message.result() for message in messages) == {"parked": 7, "error": 1}

    assert cause() == "hosted"
    assert {message.result() for message in in_threads(cause, 8)} == {"hosted"}


def test_a_prober_that_dies_loses_its_turn(cause, clock, park_is_over):
    with parking.turn(standing=parking.standing_of(*configured_services()), seconds=8) as taken:
        assert taken
        assert cause() == "parked"
        clock.now += timedelta(seconds=8) + parking.PROBE_MARGIN
        assert cause() == "hosted"


def test_a_probe_that_is_refused_leaves_the_turn_to_the_next(cause, mock, park_is_over):
    mock.play("moderation", times=1)
    assert [cause(), cause()] == ["refused", "hosted"]


def test_a_probe_that_meets_the_limit_again_parks_again(cause, mock, park_is_over):
    mock.play("minute-limit")
    assert [cause(), cause()] == ["limit", "parked"]


@pytest.mark.django_db(transaction=True)
def test_a_crowd_that_fails_together_backs_off_once(cause, mock, clock):
    mock.play("hang")
    messages = in_threads(cause, 8)
    wait_until(lambda: mock.stalled == 8)
    mock.stopped.set()
    assert {message.result() for message in messages} == {"error"}
    assert report().until == clock.now + timedelta(seconds=30)
