from contextlib import contextmanager
from unittest.mock import patch

import pytest
from django.contrib.auth.models import User
from django.utils import timezone


@pytest.fixture
def staff(client, db):
    client.force_login(User.objects.create_user("operator", is_staff=True))
    return client


@pytest.fixture
def ago():
    @contextmanager
    def ago(delta):
        with patch("django.utils.timezone.now", return_value=timezone.now() - delta):
            yield

    return ago
