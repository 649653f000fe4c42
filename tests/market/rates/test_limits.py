from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from market.core.errors import TooFast
from market.rates.limits import count_request, forget_closed_windows
from market.rates.models import RateWindow
from tests.market.samples import race

pytestmark = pytest.mark.django_db


def wait_for(key="ada", limit=2):
    try:
        count_request(key=key, limit=limit, window=timedelta(hours=1), refusal="Not so fast.")
    except TooFast as refusal:
        return refusal.seconds
    return 0


def test_each_key_has_its_limit_until_its_window_closes():
    assert [wait_for(), wait_for(), wait_for("bob" * 100)] == [0, 0, 0]
    assert 3000 < wait_for() <= 3600
    RateWindow.objects.update(closes_at=timezone.now())
    assert [wait_for() > 0 for _ in range(3)] == [False, False, True]


def test_without_a_limit_nothing_is_counted():
    assert (wait_for(limit=0), RateWindow.objects.count()) == (0, 0)


@pytest.mark.django_db(transaction=True)
def test_requests_at_once_cannot_pass_the_limit():
    assert race(*[wait_for] * 6).count(0) == 2


def test_only_closed_windows_are_forgotten():
    wait_for("ada"), wait_for("bob")
    RateWindow.objects.filter(key="ada").update(closes_at=timezone.now())
    forget_closed_windows()
    assert RateWindow.objects.get().key == "bob"


def test_a_request_that_is_rolled_back_is_not_counted():
    with transaction.atomic():
        wait_for(limit=1)
        transaction.set_rollback(True)
    assert [wait_for(limit=1) > 0 for _ in range(2)] == [False, True]
