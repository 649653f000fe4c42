from datetime import timedelta

import pytest
from django.utils import timezone

from market.notices.models import Mail
from tests.market.samples import make_user


@pytest.fixture
def wait(monkeypatch):
    """Moves the clock on, and runs no job."""

    def wait(**span):
        now = timezone.now
        monkeypatch.setattr(timezone, "now", lambda: now() + timedelta(**span))

    return wait


def _with_email(name):
    user = make_user(name)
    user.email = f"{name}@example.com"
    user.save()
    return user


@pytest.fixture
def seller(db):
    return _with_email("seller")


@pytest.fixture
def buyer(db):
    return _with_email("buyer")


@pytest.fixture
def new_mail(seller, buyer):
    """Who has been told what since the last call."""

    def take():
        mail = [(each.user.username, each.subject) for each in Mail.objects.order_by("pk")]
        Mail.objects.all().delete()
        return mail

    return take
