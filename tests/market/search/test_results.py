from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from market.listings.models import Category
from market.search import SORTS, Search, best_named, embed_pending, search_listings, word_matches
from tests.market.samples import make_listing
from tests.market.search.finding import found, near_misses

pytestmark = pytest.mark.django_db


def test_a_thing_is_found_and_its_accessories_are_near_misses(stock):
    stock("Bike lock", "Helmet for bike", "Exercise bike", "Raleigh bicycle with lock")
    assert found("bike") == found("bike", sort="price_asc") == ["Raleigh bicycle with lock"]
    assert sorted(near_misses("bike")) == ["Bike lock", "Exercise bike", "Helmet for bike"]
    assert found("bike lock", sort="price_desc") == ["Bike lock"]


def test_a_car_is_no_toy_and_nothing_to_clean_one_with(stock):
    stock("Cozy Coupe Ride-On Toy", "Kids pedal car", "Spray-On Car Wash Kit", "2004 Ford coupe")
    assert found("car", sort="price_asc") == ["2004 Ford coupe"]


@pytest.mark.parametrize("query", ["liquor", "trumpet", "sewing machine", "golf clubs"])
def test_nothing_is_near_what_the_store_has_nothing_like(meaning, query):
    for title in ("Corner drink center", "Piano", "Washing machine", "Patio chairs"):
        make_listing(title)
    embed_pending()
    assert found(query) == near_misses(query) == []


def test_near_misses_keep_within_the_filters_and_are_nothing_excluded(stock):
    stock("Canon camera", "Sony camera", "Pentax camera", "Nikon camera")
    wanted = {"max_price": Decimal(30), "excluded": ["sony"], "sort": "price_desc"}
    assert found("nikon camera", **wanted) == []
    assert near_misses("nikon camera", **wanted) == ["Pentax camera", "Canon camera"]


@pytest.mark.parametrize("query", ["phone", "red phone", "phone case"])
def test_sorting_never_changes_what_is_found(stock, query):
    stock(
        *(
            f"{colour} {thing} {n}"
            for n in range(9)
            for colour in ("Red", "Blue")
            for thing in ("phone", "phone case", "phone stand")
        )
    )
    for finder in (found, near_misses):
        each = [sorted(finder(query, sort=sort)) for sort in (None, *SORTS)]
        assert each[0] and all(titles == each[0] for titles in each)


@pytest.mark.parametrize(
    ("fields", "heading"),
    [
        ({"query": "Nikon camera"}, "No Nikon cameras. Other cameras:"),
        (
            {"query": "cameras", "required": ["nikon or sony"]},
            "No nikon or sony cameras. Other cameras:",
        ),
        ({"query": "canon camera 20 mp"}, "No exact match. Other cameras:"),
        ({"query": "canon camera"}, "Other cameras:"),
        ({"query": "guitar"}, "No matches. Related listings:"),
    ],
)
def test_the_heading_says_how_near_misses_differ(fields, heading):
    for title in ("Canon camera", "Pentax camera", "Guitar strap"):
        make_listing(title)
    assert search_listings(Search(**fields)).near_heading == heading


def test_the_head_noun_decides(stock):
    stock("Coffee machine", "Table lamp", "Phone case")
    assert found("coffee table") == found("guitar case") == found("washing machine") == []


def test_what_only_describes_a_thing_does_not_replace_it(stock):
    phone = "iPhone 6 16GB new battery"
    stock("Pine bed", "Xbox 360", phone)
    assert found("bed for my dog") == found("xbox one") == found("furniture polish") == []
    assert (found("phone"), found("battery")) == ([phone], [])
    assert len(found("something nice")) == len(found("birthday present")) == 3


def test_a_title_beats_a_description(stock):
    stock("Zither")
    stock("Old stool", description="I sat on it to play the zither.")
    assert found("zither") == ["Zither"]
    assert near_misses("zither") == ["Old stool"]


def test_one_sellers_typo_does_not_hide_the_rest(stock):
    stock("Rechargable battery", "Rechargeable batteries AA", "Rechargeable batteries AAA")
    assert len(found("rechargable batteries")) == 3


def test_a_stated_age_range_orders_toys(stock):
    stock("Teddy bear", description="Ages 1-4.")
    stock("Jigsaw puzzle", description="For ages 6 and up.")
    assert found("toy for a three year old") == ["Teddy bear", "Jigsaw puzzle"]
    assert found("gift for 7-year-old") == ["Jigsaw puzzle", "Teddy bear"]


def test_an_opening_phrase_is_not_a_need(stock):
    stock("Raleigh bike")
    assert found("I am looking for a bike") == ["Raleigh bike"]
    assert found("something for my bike") == []


def test_a_name_is_found_whether_its_halves_are_joined_or_not(stock):
    stock("Mountain bike", "Old mountainbike")
    assert sorted(found("mountain bike")) == ["Mountain bike", "Old mountainbike"]


def test_two_things_at_once(stock):
    stock("Desk", "Chair", "Kettle")
    assert sorted(found("desk and chair")) == ["Chair", "Desk"]


@pytest.mark.parametrize("query", ["boat", "cable", "goat", "nikes", "???"])
def test_a_real_word_is_not_corrected_into_a_stocked_one(stock, query):
    stock("Wool coat", "Pine table", "Two bikes")
    assert found(query) == []


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("tabel", "Pine table"),
        ("zojirusi", "Zojirushi NS-10"),
        ("think pad", "ThinkPad 16 GB"),
        ("16gb", "ThinkPad 16 GB"),
        ("cafe creme", "Café Crème sign"),
        ("CAFÉ", "Café Crème sign"),
        ("Самовар", "Тульский самовар"),
        ("knife", "Chef's knives"),
        ("yoga matt", "Yoga mat"),
    ],
)
def test_spellings(stock, query, title):
    stock("Pine table", "Zojirushi NS-10", "ThinkPad 16 GB", "Café Crème sign")
    stock("Тульский самовар", "Chef's knives", "Yoga mat")
    assert found(query)[0] == title


def test_a_listings_own_title_finds_it_first(stock):
    titles = ["Parts for bike", "Wash bag", "The Who", "Gift card", "Stand up paddle board", "Bike"]
    stock(*titles)
    assert [found(title)[0] for title in titles] == titles


def test_filters_are_hard_and_inclusive():
    home = Category.objects.create(name="Für Zuhause", slug="home")
    make_listing("Desk A", "10")
    make_listing("Desk B", "20.50", category=home)
    make_listing("Desk C", "30")
    for query in ("", "desk", "anything"):
        assert found(query, min_price=Decimal("20.5"), max_price=Decimal("20.5")) == ["Desk B"]
        assert found(query, category="FÜR ZUHAUSE") == found(query, category="home") == ["Desk B"]
        assert found(query, category="no\0such") == found(query, min_price=Decimal("1e30")) == []
        assert found(query, max_price=Decimal(0)) == []
        assert found(query, sort="newest") == ["Desk C", "Desk B", "Desk A"]
    assert search_listings(Search()).ids(10**30, 10**30) == []
    with pytest.raises(ValueError, match="sort"):
        search_listings(Search(sort="random"))


def test_a_stores_own_category_is_searched():
    make_listing("Smoker and veil", category=Category.objects.create(name="Beekeeping", slug="b"))
    assert found("beekeeping stuff") == ["Smoker and veil"]


def test_queries_do_not_grow_with_the_results(django_assert_max_num_queries):
    for number in range(30):
        make_listing(f"Oak desk {number}")
    with django_assert_max_num_queries(8):
        assert search_listings(Search(query="oak desk", max_price=Decimal(99))).count == 30


def test_any_text_is_only_text(meaning):
    desk = make_listing()
    embed_pending()
    syntax = [
        '"',
        "*",
        "NEAR(",
        "OR",
        "\0",
        "\ud800",
        "'",
        "\\",
        ":",
        "&",
        "%s",
        "İ",
        "²",
        "½",
        "¬",
        "no",
        ",",
        "٣",
    ]
    words = ["desk", "for", "and", "gift", "7 year old", "to", "wash", "the", "kids", "case", "of"]

    @given(st.text() | st.lists(st.sampled_from(syntax + words)).map(" ".join))
    def check(text):
        for search in (Search.parse(text), Search(required=[text]), Search(excluded=[text])):
            assert search_listings(search).ids(0, 5) in ([], [desk.pk])
        assert best_named(text, [desk]) in ([], [desk])
        assert word_matches(text, 5) in ([], [desk])

    check()
