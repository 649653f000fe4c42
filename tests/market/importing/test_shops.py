import pytest
from django.core.management import CommandError
from hypothesis import given
from hypothesis import strategies as st

from market.importing.parsing.markup import to_text
from market.listings.models import Listing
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
    "squarespace.csv": ["Salt jar, 16.00, kitchen things, active", "Ladle, 7.00, None, draft"],
    "shopify-sold-out-variant.csv": ["Jacket, 80.00, Coats, active"],
    "woo-german.csv": [
        "Messinglampe, 24.50, Wohnen, active",
        "Eichenstuhl, 45.00, Wohnen, active",
        "Spiegel, 15.00, Wohnen, draft",
    ],
    "woo-french.csv": [
        "Lampe en laiton, 24.50, Maison, active",
        "Chaise en chêne, 60.00, Maison, active",
        "Miroir rond, 15.00, Maison, draft",
    ],
    "ebay-fixed-price.csv": [
        "Desk lamp, 20.00, Lamps, active",
        "Sold out radio, 40.00, Radios, draft",
        "Auction guitar, 0.99, Guitars, draft",
    ],
    "ebay-active-report.csv": [
        "Desk lamp, 20.00, Lamps, active",
        "Sold out radio, 40.00, Radios, draft",
        "Auction guitar, 300.00, Guitars, active",
    ],
    "feed-availability.tsv": [
        "Shirt, 15.00, None, active",
        "Shirt, 15.00, None, draft",
        "Pre, 15.00, None, active",
        "Disc, 15.00, None, draft",
        "Marked, 15.00, None, draft",
    ],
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
        ("woo-backslash-quote.csv", "Monitor", 'Screen is 24" wide, with stand, no cable'),
        ("etsy.csv", "Potter's mug", "Holds <12 oz> of tea"),
    ],
)
def test_descriptions_become_text(run, name, title, description):
    run(SAMPLES / name)
    assert Listing.objects.get(title=title).description == description


def test_an_auctions_opening_bid_is_no_price(run):
    [skipped] = run(SAMPLES / "ebay-category-template.csv")["skipped"]
    assert skipped["row"] == 7 and "opening bid" in skipped["reason"]
    conditions = Listing.objects.order_by("id").values_list("condition", flat=True)
    assert list(conditions) == ["like_new", "fair", "good", "good"]


def test_a_product_that_woocommerce_hides_is_not_published(run):
    header = "Type,Name,Published,Visibility in catalog,Regular price\n"
    run(header + "simple,Lamp,1,hidden,5\nsimple,Desk,1,catalog,6\n")
    assert dict(Listing.objects.values_list("title", "status")) == {
        "Lamp": "draft",
        "Desk": "active",
    }


def test_woocommerce_in_an_unknown_language_is_refused(run):
    with pytest.raises(CommandError, match="WooCommerce export has headings in a language"):
        run("ID,Type,Naam,Gepubliceerd,Prijs\n1,simple,Lamp,0,5\n")


def test_a_title_and_a_place_become_text(run):
    run("Title,Price,Location\n<b>Oak writing desk</b>&nbsp;,90,<i>Leeds</i>\n")
    assert Listing.objects.values_list("title", "pickup_place").get() == (
        "Oak writing desk",
        "Leeds",
    )


def test_what_a_browser_would_not_show_is_dropped():
    page = "<style>p{}</style><![if x]><p>Oak<br>desk<script>go()</script></p><!-- old -->"
    assert to_text(page) == "Oak\ndesk"


@given(st.lists(st.sampled_from(["<p>", "<![", "<!--", "&#", "9" * 5000, "<a ", ">", "&", "x"])))
def test_any_markup_keeps_the_text_before_it(parts):
    assert to_text("<p>Oak</p>" + "".join(parts)).startswith("Oak")
