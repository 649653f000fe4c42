import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from types import SimpleNamespace

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.utils import timezone

from chat.hosted import tier
from chat.hosted.mock import MockHosted
from chat.tiers import Question, TierUnavailable
from market.listings.models import Listing
from market.look import Look

KEY = "sk-or-v1-0123456789abcdef/+fedcba9876543210"
NOW = datetime(2026, 9, 29, 18, tzinfo=UTC)


@pytest.fixture
def mock(db, settings):
    with MockHosted() as mock:
        settings.PARLEY_HOSTED_URL = mock.url
        settings.PARLEY_HOSTED_KEY = KEY
        settings.PARLEY_HOSTED_MODEL = "mock"
        settings.PARLEY_HOSTED_TIMEOUT = 60
        settings.PARLEY_CHAT_TIMEOUT = 120
        yield mock


@pytest.fixture
def ask(mock):
    def ask(message="a lamp", **context):
        return tier.choose(Question(message, Look(), **context))

    return ask


@pytest.fixture
def add_listing(db):
    seller = User.objects.create(username="seller")

    def add_listing(title, price=10, **fields):
        return Listing.objects.create(seller=seller, title=title, price=Decimal(price), **fields)

    return add_listing


@pytest.fixture
def clock(mock, monkeypatch):
    """The site's and the mock's, which stands still until a test sets `now`."""
    clock = SimpleNamespace(now=NOW)
    mock.clock = lambda: clock.now
    mock.reset_at = NOW + timedelta(hours=6)
    monkeypatch.setattr(timezone, "now", mock.clock)
    return clock


@pytest.fixture
def cause(ask):
    """Why the hosted tier did not answer, or else "hosted"."""

    def cause(**context):
        try:
            return ask(**context).tier
        except TierUnavailable as error:
            return error.cause

    return cause


def in_threads(work, count):
    """Starts them all together, each with a database connection of its own."""
    start = threading.Barrier(count)

    def run():
        try:
            start.wait()
            return work()
        finally:
            connection.close()

    pool = ThreadPoolExecutor(count)
    futures = [pool.submit(run) for _ in range(count)]
    pool.shutdown(wait=False)
    return futures
