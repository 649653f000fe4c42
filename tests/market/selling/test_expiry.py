import re
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from django.core.management import call_command
from django.db.models import F
from django.utils import timezone

from market.content.models import SiteSettings
from market.listings.models import Listing
from market.notices.models import Mail
from market.selling import expiry
from market.trade.models import Offer
from tests.market.samples import make_listing, make_offer, make_user, status_of

pytestmark = pytest.mark.django_db


@pytest.fixture
def seller():
    user = make_user("seller")
    user.email = "seller@example.com"
    user.save()
    return user


def after(days):
    ago = timedelta(days=days)
    Listing.objects.update(renewed_at=F("renewed_at") - ago, reminded_at=F("reminded_at") - ago)
    expiry.remind_and_expire()


def test_a_listing_expires_after_one_reminder(client, seller):
    listing = make_listing(seller=seller)
    after(56)
    assert not Mail.objects.exists()
    after(1)
    reminder = Mail.objects.get()
    assert reminder.subject.startswith("“Oak desk” will expire on ")
    after(2)
    assert status_of(listing) == "active" and Mail.objects.get() == reminder
    after(1)
    assert status_of(listing) == "expired"
    assert Mail.objects.get().subject == "“Oak desk” has expired"
    assert client.get(listing.get_absolute_url()).status_code == 404
    assert client.get("/api/v1/listings", {"q": "desk"}).json()["count"] == 0


def test_a_shortened_period_still_gives_three_days(seller):
    listing = make_listing(seller=seller)
    after(40)
    SiteSettings.objects.create(listing_days=10)
    after(0)
    after(2)
    assert status_of(listing) == "active"
    after(1)
    assert status_of(listing) == "expired"


@pytest.mark.parametrize("days", [0, 400])
def test_a_lengthened_period_takes_the_reminder_back(seller, days):
    listing = make_listing(seller=seller)
    after(58)
    SiteSettings.objects.create(listing_days=days)
    after(100)
    assert status_of(listing) == "active" and listing.reminded_at is None


def test_the_mailed_link_renews_one_or_all_and_only_that_sellers(client, seller):
    desk, lamp, sofa = (make_listing(title, seller=seller) for title in ("Desk", "Lamp", "Sofa"))
    others = make_listing("Kettle", seller=make_user("other"))
    after(58)
    after(3)
    path = Mail.objects.get(user=seller).path
    assert "Renew all 3" in client.get(path).text
    client.post(path, {"listing": [desk.pk, others.pk]})
    assert [status_of(it) for it in (desk, lamp, others)] == ["active", "expired", "expired"]
    assert "2 listings are renewed" in client.post(path, follow=True).text
    after(56)
    assert [status_of(it) for it in (desk, lamp, sofa)] == ["active"] * 3
    assert not Listing.objects.filter(seller=seller).exclude(reminded_at=None).exists()


def test_renewing_a_shop_screens_it_in_a_few_queries(client, seller, django_assert_max_num_queries):
    for title in ("Handgun", *["Lamp"] * 40):
        make_listing(title, seller=seller)
    after(58)
    after(3)
    path = expiry.renewal_path(seller)
    with django_assert_max_num_queries(35):
        client.post(path)
    page = client.get(path).text
    assert "40 listings are renewed" in page and "1 listing is held for review" in page
    assert list(Listing.objects.exclude(status="active").values_list("title", "status")) == [
        ("Handgun", "held")
    ]


def test_the_link_offers_what_expired_long_after_its_reminder(client, seller):
    listing = make_listing(seller=seller)
    after(58)
    Listing.objects.update(status="reserved")
    after(35)
    Listing.objects.update(status="active")
    after(0)
    after(29)
    assert status_of(listing) == "expired"
    client.post(expiry.renewal_path(seller))
    assert status_of(listing) == "active"


def test_an_old_link_renews_nothing(client, seller, monkeypatch):
    path = expiry.renewal_path(seller)
    monkeypatch.setattr(expiry, "RENEWABLE_FOR", timedelta(seconds=-1))
    assert client.post(path).status_code == 404


def test_the_sellers_pages_offer_to_renew_and_it_wins_no_top_spot(client, seller):
    listing = make_listing(seller=seller)
    published = listing.published_at
    after(58)
    client.force_login(seller)
    page = client.get("/dashboard/").text
    assert "Expires soon" in page and re.search(r'value="relist">Renew<', page)
    page = client.post(f"/listings/{listing.pk}/status/", {"move": "relist"}, follow=True).text
    assert "is renewed" in page and "Expires soon" not in client.get("/dashboard/").text
    after(56)
    assert status_of(listing) == "active" and listing.published_at == published


def test_an_open_offer_keeps_its_listing_on_sale(seller):
    listing = make_listing(seller=seller)
    make_offer(listing)
    after(58)
    after(3)
    assert status_of(listing) == "active"
    Offer.objects.update(expires_at=timezone.now())
    after(0)
    assert status_of(listing) == "expired"


def test_an_import_renews_what_it_lists(seller, tmp_path):
    sheet = tmp_path / "stock.csv"
    kept, dropped = (make_listing(sku, Decimal(5), seller=seller, sku=sku) for sku in "AB")
    sheet.write_text("sku,title,price\nA,A,5\n")
    for days in ((58,), (58, 3)):
        for each in days:
            after(each)
        call_command("import_listings", sheet, seller="seller")
        assert status_of(kept) == "active" and kept.reminded_at is None
    assert status_of(dropped) == "expired"


@pytest.mark.parametrize("way", ["link", "button"])
def test_either_way_of_relisting_starts_a_new_period_and_is_screened(client, seller, way):
    lamp, gun = (make_listing(title, seller=seller) for title in ("Lamp", "Handgun"))
    after(58)
    after(3)
    started = timezone.now()
    client.force_login(seller)
    for listing in (lamp, gun):
        if way == "link":
            client.post(expiry.renewal_path(seller), {"listing": listing.pk})
        else:
            client.post(f"/listings/{listing.pk}/status/", {"move": "relist"})
    assert (status_of(lamp), status_of(gun)) == ("active", "held")
    assert lamp.reminded_at is None and min(lamp.renewed_at, lamp.updated_at) >= started


def test_the_api_gives_the_date_of_expiry(client, seller):
    def expires_at():
        return client.get(f"/api/v1/listings/{listing.pk}").json()["expires_at"]

    listing = make_listing(seller=seller, renewed_at=datetime(2999, 1, 1, tzinfo=UTC))
    assert expires_at() == "2999-03-02T00:00:00Z"
    Listing.objects.update(status="sold")
    assert expires_at() is None
    Listing.objects.update(status="active")
    SiteSettings.objects.create(listing_days=0)
    assert expires_at() is None
