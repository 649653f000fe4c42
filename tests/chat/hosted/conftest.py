from decimal import Decimal

import pytest
from django.contrib.auth.models import User

from chat.hosted import tier
from chat.hosted.mock import MockHosted
from chat.tiers import Question
from market.look import Look
from market.models import Listing


@pytest.fixture
def mock(db, settings):
    with MockHosted() as mock:
        settings.PARLEY_HOSTED_URL = mock.url
        settings.PARLEY_HOSTED_KEY = "sk-test-key"
        settings.PARLEY_HOSTED_MODEL = "mock"
        settings.PARLEY_HOSTED_TIMEOUT = 60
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
