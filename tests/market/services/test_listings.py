from decimal import Decimal

import pytest

from market.errors import Refused
from market.services import listings
from market.services.listings import MOVES, Details, edit_listing, move_listing, publish_listing
from tests.market.samples import make_listing, make_order, make_user, status_of

pytestmark = pytest.mark.django_db
DETAILS = Details(title="Lamp", price=Decimal(5))


def test_every_change_advances_updated_at():
    listing = make_listing()
    times = [listing.updated_at]
    for name, status in [("withdraw", "withdrawn"), ("relist", "active"), ("mark_sold", "sold")]:
        edit_listing(listing=listing, details=DETAILS, photos=[])
        times.append(listing.updated_at)
        move_listing(listing=listing, move=MOVES[name])
        assert status_of(listing) == status
        times.append(listing.updated_at)
    assert times == sorted(set(times))


@pytest.mark.parametrize("name", MOVES)
def test_a_seller_cannot_move_a_listing_that_was_just_reserved(name):
    stale = make_listing()
    make_order(stale)
    with pytest.raises(Refused, match="cancel its order first"):
        move_listing(listing=stale, move=MOVES[name])
    assert status_of(stale) == "reserved"


def test_a_listing_that_was_just_reserved_cannot_be_edited():
    stale = make_listing()
    make_order(stale)
    with pytest.raises(Refused, match="reserved"):
        edit_listing(listing=stale, details=DETAILS, photos=[])
    assert stale.price == 90


def test_publishing_is_rate_limited(monkeypatch):
    monkeypatch.setattr(listings, "MAX_PUBLISHED_PER_HOUR", 1)
    publish_listing(seller=make_user("one"), details=DETAILS)
    publish_listing(seller=make_user("two"), details=DETAILS)
    with pytest.raises(Refused, match="an hour"):
        publish_listing(seller=make_user("one"), details=DETAILS)
