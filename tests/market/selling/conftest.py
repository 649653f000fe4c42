import pytest

from tests.market.samples import make_user


@pytest.fixture
def seller(client):
    client.force_login(make_user("seller"))
    return client
