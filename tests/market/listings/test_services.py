from decimal import Decimal

import pytest

from market.core.errors import Refused
from market.listings import services
from market.listings.models import Listing
from market.listings.services import (
    MOVES,
    Details,
    delete_draft,
    edit_listing,
    move_listing,
    publish_draft,
    publish_listing,
)
from market.trade.services.offers import make_offer
from tests.market.samples import make_listing, make_order, make_user, race, status_of

pytestmark = pytest.mark.django_db
DETAILS = Details(title="Lamp", price=Decimal(5))


def test_every_change_advances_updated_at():
    listing = make_listing()
    times = [listing.updated_at]
    for name, status in [("withdraw", "withdrawn"), ("relist", "active"), ("mark_sold", "sold")]:
        edit_listing(actor=listing.seller, listing=listing, details=DETAILS, photos=[])
        times.append(listing.updated_at)
        move_listing(actor=listing.seller, listing=listing, move=MOVES[name])
        assert status_of(listing) == status
        times.append(listing.updated_at)
    assert times == sorted(set(times))


@pytest.mark.parametrize("name", MOVES)
def test_a_seller_cannot_move_a_listing_that_was_just_reserved(name):
    stale = make_listing()
    make_order(stale)
    with pytest.raises(Refused, match="cancel its order first"):
        move_listing(actor=stale.seller, listing=stale, move=MOVES[name])
    assert status_of(stale) == "reserved"


def test_a_listing_that_was_just_reserved_cannot_be_edited():
    stale = make_listing()
    make_order(stale)
    with pytest.raises(Refused, match="reserved"):
        edit_listing(actor=stale.seller, listing=stale, details=DETAILS, photos=[])
    assert stale.price == 90


def test_publishing_is_rate_limited(monkeypatch):
    monkeypatch.setattr(services, "MAX_PUBLISHED_PER_HOUR", 1)
    publish_listing(seller=make_user("one"), details=DETAILS)
    publish_listing(seller=make_user("two"), details=DETAILS)
    with pytest.raises(Refused, match="an hour"):
        publish_listing(seller=make_user("one"), details=DETAILS)


@pytest.mark.parametrize("name", ["withdraw", "mark_sold"])
def test_a_listing_that_leaves_the_market_ends_its_offers(name):
    listing = make_listing()
    offer = make_offer(listing=listing, buyer=make_user("buyer"), amount=Decimal(50))
    move_listing(actor=listing.seller, listing=listing, move=MOVES[name])
    assert status_of(offer) not in offer.LIVE


@pytest.mark.django_db(transaction=True)
def test_a_draft_is_published_or_deleted_but_never_both():
    pk = make_listing(status="draft").pk
    one, other = Listing.objects.get(pk=pk), Listing.objects.get(pk=pk)
    published, deleted = race(
        lambda: publish_draft(actor=one.seller, listing=one),
        lambda: delete_draft(actor=other.seller, listing=other),
    )
    assert isinstance(published, Refused) != isinstance(deleted, Refused)
    assert Listing.objects.exists() == isinstance(deleted, Refused)
