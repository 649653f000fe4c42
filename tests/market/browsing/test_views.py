import pytest
from bs4 import BeautifulSoup
from django.utils.datastructures import MultiValueDict
from django.utils.html import escape

from market.browsing import browse_url, search_from
from market.demo import load_demo
from market.listings.models import Category
from market.search import SORTS, Search
from tests.market.samples import make_listing

pytestmark = pytest.mark.django_db


def titles(response):
    return [card.listing.title for card in response.context["matches"]]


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
        ({"q": "a" * 301}, "at most 300"),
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


def test_a_facets_link_gives_its_count_and_a_second_click_undoes_it(client):
    load_demo()
    start = client.get("/browse/", {"sort": "price_asc", "page": 2})
    assert all(start.context["links"].values())
    for facet, links in start.context["links"].items():
        page = client.get(links[0].url)
        assert page.context["page"].paginator.count == links[0].count
        assert [url for _, url in page.context["applied"]] == ["/browse/?sort=price_asc"]
        chosen = [link.url for link in page.context["links"][facet] if link.is_chosen]
        assert chosen == ["/browse/?sort=price_asc"]


def test_a_budget_in_the_box_is_applied_and_can_be_removed(client):
    make_listing("Road bike", "480")
    make_listing("Toy bike", "15")
    page = client.get("/browse/", {"q": "bikes under $100"})
    assert titles(page) == ["Toy bike"]
    [(label, without)] = page.context["applied"]
    assert "$100" in label and len(titles(client.get(without))) == 2


@pytest.mark.parametrize("sort", ["", *SORTS])
def test_near_misses_follow_under_their_own_heading_whatever_the_order(client, sort):
    make_listing("Nikon camera", "300")
    make_listing("Canon camera", "100")
    page = client.get("/browse/", {"q": "camera", "required": "nikon", "sort": sort})
    assert titles(page) == ["Nikon camera"] and "1 listing<" in page.text
    heading = escape(page.context["near_heading"])
    assert page.text.index("Nikon camera<") < page.text.index(heading) < page.text.index("Canon c")
    page = client.get("/browse/", {"q": "camera", "required": "sony", "sort": sort})
    assert "Nothing matches" in page.text and "Watch this search" in page.text
    assert (titles(page), len(page.context["near_misses"])) == ([], 2)


def test_the_form_sends_along_what_it_has_no_control_for(client):
    search = Search(
        query="not fade away for 5",
        required=("mono",),
        excluded=("cd", "tape"),
        category="music",
        near=("Oakland", "Reno"),
        radius_km=12,
        sort="newest",
    )
    form = BeautifulSoup(client.get(browse_url(search)).text, "html.parser").find(role="search")
    sent = MultiValueDict()
    for control in form.select("input, option[selected]"):
        sent.appendlist(control.get("name") or control.parent["name"], control.get("value", ""))
    assert search_from(sent) == search
