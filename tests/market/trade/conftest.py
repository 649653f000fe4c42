from datetime import timedelta

import pytest
from django.utils import timezone

from market.notices.models import Mail
from tests.market.notices.mailing import make_reader


@pytest.fixture
def wait(monkeypatch):
    """Moves the clock on, and runs no job."""

    def wait(**span):
        now = timezone.now
        monkeypatch.setattr(timezone, "now", lambda: now() + timedelta(**span))

    return wait


@pytest.fixture
def seller(db):
    return make_reader("seller")


@pytest.fixture
def buyer(db):
    return make_reader("buyer")


@pytest.fixture
def new_mail(seller, buyer):
    """Who has been told what since the last call."""

    def take():
        mail = [(each.user.username, each.subject) for each in Mail.objects.order_by("pk")]
        Mail.objects.all().delete()
        return mail

    return take
