import pytest

from market.listings.attributes.services import add_category


@pytest.fixture
def cars(db):
    return add_category(name="Cars", parent=add_category(name="Vehicles"))
