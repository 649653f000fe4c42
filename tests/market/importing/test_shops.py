import pytest
from hypothesis import given
from hypothesis import strategies as st

from market.importing.markup import to_text
from market.models import Listing
from tests.market.importing.files import SAMPLES

EXPECTED = {
    "sheet.csv": [
        "Oak desk, 90.00, Furniture, active",
        "Café chair, 12.50, Furniture, active",
        "Upright piano, 1250.00, Music, active",
        '24" monitor, 45.99, Electronics, active',
        "Moving boxes, 0.00, Home, active",
    ],
    "shopify.csv": [
        "Wool scarf, 19.50, Clothing, active",
        "Tin jug, 8.00, Home, active",
        "Teak tray, 15.00, Home, draft",
        "Wall clock, 22.00, Home, draft",
        "Felt hat, 31.00, Clothing, draft",
    ],
    "shopify_new.csv": ["Linen apron, 26.00, Apparel, active"],
    "woocommerce.csv": [
        "Walking boots, 48.00, Shoes, active",
        "Map case, 6.00, Outdoors, active",
        "Steel flask, 14.00, Outdoors, active",
        "Camp stove, None, Outdoors, draft",
        "Walker's kit, 14.00, Outdoors, active",
    ],
    "etsy.csv": ["Potter's mug, 18.00, None, active", "Speckled bowl, 26.50, None, active"],
    "wix.csv": ["Beeswax candle, 13.50, Home, active", "Soap dish, 7.00, Home, draft"],
    "wix_new.csv": ["Rag rug, 40.00, home, active"],
    "meta.csv": ["Box kite, 16.00, Toys, active", "Kite line, 4.00, Toys, draft"],
    "google.tsv": ['"Ercol" stool, 1040.00, None, active'],
}


@pytest.mark.parametrize("name", EXPECTED)
def test_each_kind_of_file_gives_its_products_once(run, name):
    count = len(EXPECTED[name])
    assert run(SAMPLES / name) == {"created": count, "updated": 0, "skipped": []}
    listings = Listing.objects.order_by("id")
    assert [f"{x.title}, {x.price}, {x.category}, {x.status}" for x in listings] == EXPECTED[name]
    before = list(listings.values())
    assert run(SAMPLES / name) == {"created": 0, "updated": count, "skipped": []}
    assert list(listings.values()) == before


@pytest.mark.parametrize(
    ("name", "title", "description"),
    [
        ("shopify.csv", "Wool scarf", "Hand knitted & warm.\n\n• Long\n• Soft"),
        ("woocommerce.csv", "Walking boots", "Waxed."),
        ("woocommerce.csv", "Map case", "Clear.\nFolds flat."),
        ("etsy.csv", "Potter's mug", "Holds <12 oz> of tea"),
    ],
)
def test_descriptions_become_text(run, name, title, description):
    run(SAMPLES / name)
    assert Listing.objects.get(title=title).description == description


def test_what_a_browser_would_not_show_is_dropped():
    page = "<style>p{}</style><![if x]><p>Oak<br>desk<script>go()</script></p><!-- old -->"
    assert to_text(page) == "Oak\ndesk"


@given(st.lists(st.sampled_from(["<p>", "<![", "<!--", "&#", "9" * 5000, "<a ", ">", "&", "x"])))
def test_any_markup_keeps_the_text_before_it(parts):
    assert to_text("<p>Oak</p>" + "".join(parts)).startswith("Oak")
