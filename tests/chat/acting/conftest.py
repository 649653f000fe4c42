import pytest

from tests.market.samples import make_listing, make_user


@pytest.fixture
def seller(talk, client):
    talk.visitor.user = make_user("sam")
    client.force_login(talk.visitor.user)
    return talk.visitor.user


@pytest.fixture
def trek(seller):
    return make_listing("Trek FX hybrid bike", "320", seller=seller, description="New tyres.")
