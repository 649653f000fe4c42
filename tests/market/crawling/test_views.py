import json
import re
from xml.etree import ElementTree

import pytest

from market.crawling import views
from market.listings.models import Category
from tests.market.samples import make_listing

pytestmark = pytest.mark.django_db


def data_on(client, listing):
    page = client.get(listing.get_absolute_url()).text
    found = re.search(r'<script type="application/ld\+json">([^<]*)</script>', page)
    return found and json.loads(found[1])


def locations(client, url):
    return [each.text for each in ElementTree.XML(client.get(url).content).iterfind(".//{*}loc")]


def test_a_listing_page_describes_its_product_whatever_the_seller_wrote(client):
    title = '</script><!-- "Oak" & \\desk'
    listing = make_listing(title, "12.5", condition="good", shipping_price=0)
    product = data_on(client, listing)
    assert (product["@type"], product["name"], "sku" in product) == ("Product", title, False)
    assert product["offers"]["shippingDetails"]["shippingRate"]["value"] == "0.00"
    assert product["offers"].items() >= {
        ("price", "12.50"),
        ("priceCurrency", "USD"),
        ("availability", "https://schema.org/InStock"),
        ("itemCondition", "https://schema.org/UsedCondition"),
        ("url", f"http://testserver/listings/{listing.pk}/"),
    }


def test_what_is_sold_says_so_and_a_draft_says_nothing(client):
    sold, draft = make_listing(status="sold"), make_listing(status="draft")
    client.force_login(draft.seller)
    assert data_on(client, sold)["offers"]["availability"].endswith("/SoldOut")
    assert data_on(client, draft) is None


def test_robots_txt_leads_to_each_listing_for_sale_once(client, monkeypatch):
    monkeypatch.setattr(views, "IDS_PER_PART", 2)
    category = Category.objects.create(name="Café", slug="café")
    statuses = ["active"] * 3 + ["draft", "sold", "removed", "withdrawn", "active"]
    listings = [make_listing(status=status, category=category) for status in statuses]
    index = re.search("^Sitemap: (.+)$", client.get("/robots.txt").text, re.MULTILINE)[1]
    pages, *parts = locations(client, index)
    assert [url for part in parts for url in locations(client, part)] == [
        f"http://testserver{each.get_absolute_url()}" for each in listings if each.is_for_sale
    ]
    assert [client.get(url).status_code for url in locations(client, pages)] == [200] * 4
    assert client.get(f"/sitemap-listings-{10**30}.xml").status_code == 404
