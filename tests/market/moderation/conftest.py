import pytest
from django.contrib.auth.models import User


@pytest.fixture
def moderator(db):
    return User.objects.create_user("moderator", "moderator@example.com", is_staff=True)
