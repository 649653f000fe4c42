from datetime import timedelta
from decimal import Decimal

import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from market.browsing import search_from
from market.inbox.services import block
from market.jobs import alert_watchers
from market.listings.models import Category, Listing
from market.notices.models import Mail
from market.search import Search, embed_pending
from market.trade.services.orders import advance_order
from market.watching import alerts, digests
from market.watching.models import Alert, SavedSearch, Sighting
from market.watching.services import add_favourite, mark_seen, save_search
from tests.market.notices.mailing import make_reader
from tests.market.samples import make_listing, make_order, make_user, race

pytestmark = pytest.mark.django_db


@pytest.fixture
def buyer():
    return make_reader()


def watch(user, query="bike", **criteria):
    return save_search(user=user, search=Search(query=query, **criteria))


def change(listing, **fields):
    Listing.objects.filter(pk=listing.pk).update(**fields, updated_at=timezone.now())


def alerted():
    alert_watchers()
    return sorted(Alert.objects.values_list("listing__title", flat=True))


def mailed(after=digests.QUIET):
    alert_watchers()
    Sighting.objects.update(seen_at=F("seen_at") - after)
    Mail.objects.update(created_at=F("created_at") - after)
    alert_watchers()
    return list(Mail.objects.order_by("pk").values_list("subject", flat=True))


def test_only_new_matches_of_other_sellers_raise_an_alert(buyer):
    make_listing("Old bike")
    watch(buyer, max_price=Decimal(100))
    block(user=make_user("pest"), person=buyer)
    make_listing("City bicycle")
    make_listing("Dear bike", "101")
    make_listing("Oak desk")
    make_listing("Own bike", seller=buyer)
    make_listing("Blocked bike", seller=make_user("pest"))
    assert alerted() == ["City bicycle"]


def test_every_filter_of_the_page_applies(buyer):
    sport = Category.objects.create(name="Sport", slug="sport")
    fits = {"category": sport, "condition": "good", "pickup_place": "Leith", "shipping_price": 0}
    watch(buyer, "", category="sport", condition="good", place="Leith", ships=True)
    make_listing("Fits", **fits)
    misses = {"category": None, "condition": "fair", "pickup_place": "Ayr", "shipping_price": None}
    for name, value in misses.items():
        make_listing(name, **fits | {name: value})
    assert alerted() == ["Fits"]


def test_publishing_and_a_lower_price_are_news_but_an_edit_is_not(buyer):
    draft, dear = make_listing("Draft bike", status="draft"), make_listing("Dear bike", "150")
    edited = make_listing("Edited bike", "50")
    alert_watchers()
    watch(buyer, max_price=Decimal(100))
    change(draft, status="active")
    change(dear, price=95)
    change(edited, price=60, description="Now with a bell")
    assert alerted() == ["Dear bike", "Draft bike"]


def test_a_match_alerts_once_for_each_piece_of_news(buyer):
    watch(buyer)
    watch(buyer, "road bike")
    listing = make_listing("Road bike")
    mailed()
    for price in (80, 85, 82):
        change(listing, price=price)
        mailed(after=digests.GAP)
    for status in ("withdrawn", "active"):
        change(listing, status=status)
        subjects = mailed(after=digests.GAP)
    assert alerted() == ["Road bike"]
    assert subjects == [
        "New: Road bike, $90",
        "Cheaper: Road bike, $80 (was $90)",
        "New: Road bike, $82",
    ]


def test_a_favourite_alerts_at_each_new_low(buyer):
    add_favourite(user=buyer, listing=(listing := make_listing()))
    assert mailed() == []
    for price in (80, 85, 82, 70):
        change(listing, price=price)
        subjects = mailed(after=digests.GAP)
    assert subjects == ["Cheaper: Oak desk, $80 (was $90)", "Cheaper: Oak desk, $70 (was $82)"]


def test_a_falling_price_cannot_flood_a_mailbox(buyer):
    add_favourite(user=buyer, listing=(listing := make_listing()))
    alert_watchers()
    for price in (89, 88, 87):
        change(listing, price=price)
        assert len(mailed()) == 1


def test_a_favourite_alerts_each_time_that_it_is_back_on_sale(buyer):
    add_favourite(user=buyer, listing=(listing := make_listing()))
    watch(buyer, "desk")
    for times in (1, 2):
        order = make_order(listing, buyer="other")
        alert_watchers()
        advance_order(order=order, user=order.buyer, step="cancel")
        assert mailed(after=digests.GAP).count("For sale: Oak desk, $90") == times
    Sighting.objects.all().delete()  # As if the round had been interrupted.
    assert mailed(after=digests.GAP).count("For sale: Oak desk, $90") == 2


def test_a_match_by_meaning_waits_for_its_embedding(meaning, buyer):
    watch(buyer, "make coffee")
    make_listing("Espresso machine")
    assert alerted() == []
    embed_pending()
    assert alerted() == ["Espresso machine"]


def test_a_big_import_makes_one_digest_and_the_next_waits(buyer):
    watch(buyer)
    seller = make_user("seller")
    for _ in range(3):
        Listing.objects.bulk_create(
            Listing(seller=seller, title="Bike", price=9) for _ in range(60)
        )
        alert_watchers()
    assert mailed() == [f"{alerts.MAX_PER_DIGEST} listings for you"]
    assert Mail.objects.get().body.count("/listings/") == digests.MAX_LISTED
    make_listing("Late bike")
    assert len(mailed()) == 1
    assert mailed(after=digests.GAP)[1:] == ["New: Late bike, $90"]


def test_a_catalog_that_never_rests_does_not_hold_a_digest_for_ever(buyer):
    watch(buyer)
    make_listing("Bike")
    assert mailed(after=timedelta(0)) == []
    Alert.objects.update(created_at=F("created_at") - digests.LONGEST_WAIT)
    assert len(mailed(after=timedelta(0))) == 1


def test_what_was_seen_or_sold_meanwhile_is_not_mailed(buyer):
    watch(buyer)
    make_listing("Seen bike")
    alert_watchers()
    mark_seen(user=buyer, up_to=timezone.now())
    sold = make_listing("Sold bike")
    alert_watchers()
    change(sold, status="sold")
    assert mailed() == []


def test_a_search_that_no_longer_reads_stops_no_other(buyer):
    SavedSearch.objects.create(user=buyer, filters={"max_price": "lots"}, label="Old")
    watch(buyer)
    make_listing("Bike")
    assert alerted() == ["Bike"]


@pytest.mark.django_db(transaction=True)
def test_several_hosts_raise_one_alert_and_one_digest(buyer, monkeypatch):
    monkeypatch.setattr(digests, "QUIET", timedelta(0))
    watch(buyer)
    make_listing("Bike")
    race(*[alert_watchers] * 4)
    assert (Alert.objects.count(), Mail.objects.count()) == (1, 1)


def test_a_near_miss_raises_no_alert(buyer):
    watch(buyer, "camera", required=("nikon",), excluded=("film",))
    for title in ("Nikon camera", "Canon camera", "Nikon film camera"):
        make_listing(title)
    assert alerted() == ["Nikon camera"]


@pytest.mark.parametrize(
    ("query", "thing", "other"),
    [
        ("canon lenses", "Canon 50mm lens", "Nikon 35mm lens"),
        ("kayak", "Sea kayak", "Kayak paddle"),
        ("snowboard", "Burton snowboard", "Snowboard boots"),
    ],
)
def test_only_the_thing_itself_raises_an_alert(buyer, query, thing, other):
    watch(buyer, query)
    make_listing(other)
    assert alerted() == []
    make_listing(thing)
    assert alerted() == [thing]


def test_a_search_that_the_first_release_stored_still_alerts_and_is_not_saved_twice(buyer):
    filters = {"q": "bike under $50", "place": "Leith", "ships": "on"}
    stored = SavedSearch.objects.create(user=buyer, filters=filters, label="bike")
    for title, price in (("Cheap bike", "40"), ("Dear bike", "60")):
        make_listing(title, price, pickup_place="Leith", shipping_price=0)
    assert alerted() == ["Cheap bike"]
    assert save_search(user=buyer, search=search_from(filters)) == stored


def test_searches_that_do_not_match_cost_no_queries(buyer, meaning):
    def queries():
        make_listing("Oak desk")
        embed_pending()
        with CaptureQueriesContext(connection) as made:
            alerts.raise_alerts()
        return len(made)

    watch(buyer, "violin")
    queries()
    with_one = queries()
    for query in ("road bike", "zither", "canon camera", "kettle"):
        watch(buyer, query)
    assert queries() == with_one
