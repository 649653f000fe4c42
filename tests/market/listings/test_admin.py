import pytest
from django.urls import reverse

from market.accounts.visitors import new_visitor
from market.listings.models import Category, Listing
from market.listings.photos import set_photos, store_photo
from tests.market.samples import make_listing, make_order, status_of, upload

pytestmark = pytest.mark.django_db


def act(client, model, action, *rows):
    data = {"action": action, "_selected_action": [row.pk for row in rows], "post": "yes"}
    return client.post(
        reverse(f"admin:{rows[0]._meta.app_label}_{model}_changelist"), data, follow=True
    )


def test_every_page_opens(admin_client):
    listing = make_listing(category=Category.objects.create(name="Toys", slug="toys"))
    set_photos(listing=listing, photos=[store_photo(uploader=new_visitor(), upload=upload())])
    for row in (listing, listing.category, make_order(listing)):
        name = f"admin:{row._meta.app_label}_{row._meta.model_name}"
        assert admin_client.get(reverse(f"{name}_changelist"), {"q": "a"}).status_code == 200
        assert admin_client.get(reverse(f"{name}_change", args=[row.pk])).status_code == 200


def test_editing_a_listing_leaves_its_status_and_seller_alone(admin_client, admin_user):
    listing = make_order().listing
    data = {"seller": admin_user.pk, "title": "Elm desk", "price": "90", "status": "active"}
    data |= {"photos-TOTAL_FORMS": 0, "photos-INITIAL_FORMS": 0}
    admin_client.post(reverse("admin:market_listing_change", args=[listing.pk]), data)
    assert (status_of(listing), listing.title) == ("reserved", "Elm desk")
    assert listing.seller.username == "seller"


def test_withdrawing_passes_over_a_reserved_listing(admin_client):
    free, held = make_listing(), make_order().listing
    assert "is reserved" in act(admin_client, "listing", "withdraw", free, held).text
    assert (status_of(free), status_of(held)) == ("withdrawn", "reserved")


def test_deleting_a_category_counts_as_a_change_to_its_listings(admin_client):
    listing = make_listing(category=Category.objects.create(name="Toys", slug="toys"))
    act(admin_client, "category", "delete_selected", listing.category)
    assert Listing.objects.get(category=None).updated_at > listing.updated_at


def test_a_featured_listing_leads_the_home_page_and_is_marked(admin_client, client):
    old, _ = make_listing("Old lamp"), make_listing("New desk")
    admin_client.post("/admin/market/listing/", {"action": "feature", "_selected_action": old.pk})
    page = client.get("/").text
    assert page.index("<h2>Featured") < page.index("Old lamp") < page.index("New desk")
    for url in ("/browse/", old.get_absolute_url()):
        assert client.get(url).text.count(">Featured</span>") == 1
    assert client.get(f"/api/v1/listings/{old.pk}").json()["featured"] is True
    admin_client.post("/admin/market/listing/", {"action": "unfeature", "_selected_action": old.pk})
    assert "Featured" not in client.get("/").text
