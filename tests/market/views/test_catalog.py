import re

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.template.loader import render_to_string
from django.test import Client
from django.test.utils import CaptureQueriesContext

from market.comparison import comparison_url
from market.demo import load_demo
from market.models import Category, Listing, Photo
from market.services.photos import new_photo_name
from tests.market.samples import make_listing, make_order, make_user

DATA = '<script type="application/ld+json">'
pytestmark = pytest.mark.django_db


def titles(response):
    return [listing.title for listing in response.context["listings"]]


def test_browse_searches_filters_and_sorts(client):
    sports = Category.objects.create(name="Sports", slug="sports")
    make_listing("Road bike", "480", category=sports)
    make_listing("City bike", "120", category=sports)
    make_listing("Toy bike", "15")
    make_listing("Sold bike", "100", category=sports, status="sold")
    make_listing("Tent", "70", category=sports)

    def found(**filters):
        return titles(client.get("/browse/", filters))

    assert found(q="bike", sort="price_asc") == ["Toy bike", "City bike", "Road bike"]
    assert found(category="sports", min_price="$100", max_price="200") == ["City bike"]
    assert "Nothing matches" in client.get("/browse/", {"q": "kayak"}).text


def test_paging_keeps_the_filters_and_misses_nothing(client):
    for number in range(30):
        make_listing(f"Chair {number}", str(number))
    first = client.get("/browse/", {"sort": "price_asc"})
    assert "?sort=price_asc&amp;page=2" in first.text
    last = client.get("/browse/", {"sort": "price_asc", "page": "9" * 30})
    assert titles(first) + titles(last) == [f"Chair {number}" for number in range(30)]


@pytest.mark.parametrize(
    ("filters", "cause"),
    [
        ({"min_price": "cheap"}, "not an amount"),
        ({"min_price": "9", "max_price": "1"}, "below the minimum"),
        ({"condition": "mint"}, "mint is not one of"),
        ({"q": "a" * 201}, "at most 200"),
        ({"sort": "<b>"}, "&lt;b&gt; is not one of"),
    ],
)
def test_a_bad_filter_is_explained(client, filters, cause):
    response = client.get("/browse/", filters)
    assert response.status_code == 400
    assert cause in response.text


def test_odd_input_is_not_an_error(client):
    odd = {"q": '\x00"*', "category": "\x00", "place": "\x00", "listing": "9" * 30, "page": "\x00"}
    assert client.get("/browse/", odd).status_code == 200
    assert client.get(f"/listings/{'9' * 40}/").status_code == 404


def test_pages_hold_a_sellers_markup_as_text_and_no_inline_code(client):
    markup = "<script>alert(1)</script>"
    category = Category.objects.create(name=markup, slug="x")
    listing = make_listing(markup, description=markup, pickup_place=markup, category=category)
    url = listing.get_absolute_url()
    for path in (
        "/",
        "/browse/",
        url,
        f"/compare/?listing={listing.pk}",
        f"/people/{listing.seller_id}/",
        "/sell/",
    ):
        page = client.get(path).text
        assert "&lt;script&gt;alert" in page
        assert not re.search(
            r"<script(?![^>]* src=)|<style| style=| on[a-z]+=", page.replace(DATA, "")
        )


@pytest.mark.parametrize(
    "path",
    [
        "/",
        "/browse/",
        "/browse/?q=desk&place=x",
        "/browse/?q=desk",
        "/listings/{}/",
        "/my-listings/",
        "/dashboard/",
        "/people/{seller}/",
        "/sell/?title=desk",
    ],
)
def test_query_counts_stay_flat_as_rows_grow(client, path):
    client.force_login(make_user("seller"))
    desks = Category.objects.create(name="Desks", slug="desks")

    def queries_after_adding(numbers):
        for number in numbers:
            own = Category.objects.create(name=f"Kind {number}", slug=f"kind-{number}")
            rows = [make_listing(category=category) for category in (desks, desks, own, own)]
            for listing in rows:
                name = f"{new_photo_name()}.jpg"
                Photo.objects.create(listing=listing, image=name, thumbnail=name)
            make_order(rows[-1], buyer=f"buyer{number}")
        url = path.format(Listing.objects.earliest("id").pk, seller=make_user("seller").pk)
        client.get(url)
        with CaptureQueriesContext(connection) as queries:
            assert client.get(url).status_code == 200
        return len(queries)

    assert queries_after_adding([0]) == queries_after_adding(range(1, 6))


def test_error_pages_say_what_to_do(client):
    assert "could not find that page" in client.get("/nowhere/").text
    assert "needs cookies" in Client(enforce_csrf_checks=True).post("/sell/").text


def test_the_server_error_page_needs_no_database(django_assert_num_queries):
    with django_assert_num_queries(0):
        assert "went wrong" in render_to_string("500.html")


@pytest.mark.parametrize("path", ["email/", "password/change/", "password/reset/", "logout/"])
def test_account_pages_are_in_the_sites_frame(client, path):
    client.force_login(make_user("sam"))
    page = client.get(f"/accounts/{path}").text
    assert 'data-slot="logo"' in page
    assert 'class="panel account' in page


def test_a_facets_link_gives_its_count_and_a_second_click_undoes_it(client):
    load_demo()
    start = client.get("/browse/", {"sort": "price_asc", "page": 2})
    assert all(start.context["links"].values())
    for facet, links in start.context["links"].items():
        page = client.get(f"/browse/{links[0].url}")
        assert page.context["page"].paginator.count == links[0].count
        assert page.context["applied"] == [(links[0].label, "?sort=price_asc")]
        chosen = [link.url for link in page.context["links"][facet] if link.is_chosen]
        assert chosen == ["?sort=price_asc"]


def test_the_comparison_shows_what_is_public_in_the_order_picked(client):
    dear = make_listing("Dear", "90", condition="good", shipping_price=5)
    cheap, sold = make_listing("Cheap", "20"), make_listing("Gone", "1", status="sold")
    hidden = make_listing("Secret", status="draft")
    page = client.get(comparison_url([cheap.pk, dear.pk, dear.pk, sold.pk, hidden.pk]))
    rows = {row.name: [(c.text, c.note) for c in row.cells] for row in page.context["rows"]}
    assert rows["Price"] == [("$20", "Lowest"), ("$90", ""), ("$1", "Sold")]
    assert rows["Shipping"][:2] == [("Pickup only", ""), ("Ships for $5", "")]
    assert "Pickup" not in rows
    assert "Secret" not in page.text
    assert "1 of the listings that were picked is no longer here" in page.text


def test_the_comparison_explains_too_few_and_too_many(client):
    assert "Nothing to compare" in client.get("/compare/?listing=x").text
    page = client.get(comparison_url(make_listing().pk for _ in range(6)))
    assert "so 2 were left out" in page.text


def test_a_profile_shows_what_is_for_sale_and_nothing_private(client):
    for status in Listing.Status.values:
        person = make_listing(f"Thing {status}", status=status).seller
    User.objects.update(email="sam@example.com")
    page = client.get(f"/people/{person.pk}/").text
    assert re.findall(r"Thing \w+", page) == ["Thing active"]
    assert "1 sold" in page
    assert "sam@example.com" not in page
    User.objects.update(is_active=False)
    assert client.get(f"/people/{person.pk}/").status_code == 404


def test_a_profile_does_not_give_away_the_admins_name(client):
    admin = User.objects.create(username="root", is_staff=True)
    assert client.get(f"/people/{admin.pk}/").status_code == 404
    make_listing(seller=admin)
    assert client.get(f"/people/{admin.pk}/").status_code == 200
