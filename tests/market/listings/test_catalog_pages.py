import re

import pytest

from market.listings.models import Category
from tests.market.samples import make_listing

DATA = '<script type="application/ld+json">'
pytestmark = pytest.mark.django_db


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
