import re

import pytest
from django.db import connection
from django.template.loader import render_to_string
from django.test import Client
from django.test.utils import CaptureQueriesContext

from market.models import Category, Listing, Photo
from market.services.photos import new_photo_name
from tests.market.samples import make_listing, make_order, make_user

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
        ({"q": "a" * 201}, "at most 200"),
        ({"sort": "<b>"}, "&lt;b&gt; is not one of"),
    ],
)
def test_a_bad_filter_is_explained(client, filters, cause):
    response = client.get("/browse/", filters)
    assert response.status_code == 400
    assert cause in response.text


def test_odd_input_is_not_an_error(client):
    odd = {"q": '\x00"*', "category": "\x00", "page": "\x00"}
    assert client.get("/browse/", odd).status_code == 200
    assert client.get(f"/listings/{'9' * 40}/").status_code == 404


def test_pages_hold_a_sellers_markup_as_text_and_no_inline_code(client):
    markup = "<script>alert(1)</script>"
    category = Category.objects.create(name=markup, slug="x")
    listing = make_listing(markup, description=markup, pickup_place=markup, category=category)
    url = listing.get_absolute_url()
    for path in ("/", "/browse/", url, f"{url}checkout/", "/sell/"):
        page = client.get(path).text
        assert "&lt;script&gt;alert" in page
        assert not re.search(r"<script(?![^>]* src=)|<style| style=| on[a-z]+=", page)


@pytest.mark.parametrize(
    "path", ["/", "/browse/", "/browse/?q=desk", "/listings/{}/", "/my-listings/", "/orders/"]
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
        url = path.format(Listing.objects.earliest("id").pk)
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
