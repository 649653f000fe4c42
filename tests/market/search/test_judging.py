"""What counts as a match."""

import random

import pytest

from market.listings.models import Category, Listing
from market.search import Matcher, Search, embed_pending, search_listings, thing_named
from tests.market.samples import make_listing
from tests.market.search.finding import found

pytestmark = pytest.mark.django_db

GOODS = [
    ("Beige sofa", "No pets, no smoke.", ""),
    ("Leather couch", "From a home with pets.", ""),
    ("Pine futon", "", ""),
    ("Twin bed", "We now have a queen.", ""),
    ("Iron bed", "Queen size.", ""),
    ("Apple iPhone 6 / 7 holder", "", ""),
    ("Bright loft downtown", "Room for a big couch.", "Housing"),
    ("AKG microphone", "", ""),
    ("Crossfade LP2 Over Ear Headphones", "", ""),
    ("Sony 43 inch TV", "", ""),
    ("Sony watch", "", ""),
    ("iPhone 11 unlocked", "", "Phones"),
    ("iPhone 11 Pro", "Locked to one carrier. Charger not included.", "Phones"),
    ("Google Pixel 6", "Better than an iPhone. With charger.", "Phones"),
    ("Phone case for iPhone 11", "", "Phones"),
    ("Otterbox for iPhone 11", "", "Phones"),
    ("Kayak paddle", "", ""),
    ("Snowboard boots", "", ""),
    ("Zither strings", "", ""),
    ("Bianchi road bike 52 cm", "", ""),
    ("Fuji bike", "A light road bike, 56cm, with three gears.", ""),
    ("Mountain bike", "Good off road.", ""),
    ("Girl's bike", "", ""),
    ("Bicycle with Honda engine", "", ""),
    ("2008 Honda Accord, new tires", "", "Cars"),
    ("2014 Mazda 3 4 door", "", "Cars"),
    ("2010 Ford Fiesta", "", "Cars"),
    ("ThinkPad laptop", "", ""),
    ("MacBook Pro", "", ""),
    ("Canon lens", "", ""),
    ("Nikon lens", "", ""),
    ("Sigma lens", "", ""),
]
HONDA, MAZDA = "2008 Honda Accord, new tires", "2014 Mazda 3 4 door"
IPHONES = {"iPhone 11 unlocked", "iPhone 11 Pro"}
MATCHES = [
    (Search(query="couch"), {"Beige sofa", "Leather couch", "Pine futon"}),
    (Search(query="couch", excluded=["leather"]), {"Beige sofa", "Pine futon"}),
    (Search(query="couch", excluded=["pets or pine"]), {"Beige sofa"}),
    (Search(query="couch", required=["pets"]), {"Leather couch"}),
    (Search(query="couch", required=["pet-free"]), {"Beige sofa"}),
    (Search(query="comfy wooden couch for a small flat"), {"Pine futon"}),
    (Search(query="purple couch"), set()),
    (Search(query="queen size bed"), {"Iron bed"}),
    (Search(query="suv"), set()),
    (Search(query="sedan"), {HONDA}),
    (Search(query="japanese car"), {HONDA, MAZDA}),
    (Search(query="car", excluded=["hatchbacks"]), {HONDA, MAZDA}),
    (Search(query="canon nikon lens"), {"Canon lens", "Nikon lens"}),
    (Search(query="car", required=["mazda honda"]), {HONDA, MAZDA}),
    (Search(query="futon or mics"), {"Pine futon", "AKG microphone"}),
    (Search(query="headphones"), {"Crossfade LP2 Over Ear Headphones"}),
    (Search(query="tv"), {"Sony 43 inch TV"}),
    (Search(query='43" tv'), {"Sony 43 inch TV"}),
    (Search(query="sony"), {"Sony 43 inch TV", "Sony watch"}),
    (Search(query="iphone"), IPHONES),
    (Search(query="phone"), IPHONES | {"Google Pixel 6"}),
    (Search(query="iphone", required=["cell phone"]), IPHONES),
    (Search(query="phone with charger"), {"Google Pixel 6"}),
    (Search(query="iphone", required=["unlocked"]), {"iPhone 11 unlocked"}),
    (Search(query="iphone", excluded=["the pro"]), {"iPhone 11 unlocked"}),
    (Search(query="iphone 13"), set()),
    (Search(query="iphone 11 or 13"), IPHONES),
    (Search(query="kayak"), set()),
    (Search(query="snowboard"), set()),
    (Search(query="zither"), set()),
    (Search(query="road bike"), {"Bianchi road bike 52 cm", "Fuji bike"}),
    (Search(query="bike", required=["52cm"]), {"Bianchi road bike 52 cm"}),
    (Search(query="bike", required=["56 cm"]), {"Fuji bike"}),
    (Search(query="bike with 3 gears"), {"Fuji bike"}),
    (Search(query="bike size 3"), set()),
    (Search(query="kids bike"), {"Girl's bike"}),
    (Search(query="cars"), {HONDA, MAZDA, "2010 Ford Fiesta"}),
    (Search(query="car", required=["mazda or honda", "reliable"]), {HONDA, MAZDA}),
    (Search(required=["mazda or honda"]), {HONDA, MAZDA}),
    (Search(query="mazda or honda"), {HONDA, MAZDA}),
    (Search(query="2 year old laptop"), {"MacBook Pro", "ThinkPad laptop"}),
    (Search(query="bike for a five-year-old"), {"Girl's bike"}),
    (Search(query="apple laptop"), {"MacBook Pro"}),
    (Search(query="nikon/canon lens"), {"Canon lens", "Nikon lens"}),
    (Search(query="canon lenses"), {"Canon lens"}),
    (Search(query="nikon or canon lens"), {"Canon lens", "Nikon lens"}),
]


@pytest.fixture
def goods(stock):
    for title, description, name in GOODS:
        category = Category.objects.get_or_create(name=name, slug=name)[0] if name else None
        make_listing(title, description=description, category=category)
    embed_pending()


def test_a_match_is_the_thing_and_meets_every_requirement(goods):
    assert [(search, set(found(**dict(search)))) for search, _ in MATCHES] == MATCHES


def test_checking_a_few_listings_agrees_with_searching_them_all(goods):
    chance, ids = random.Random(3), list(Listing.objects.values_list("pk", flat=True))
    for search, _ in MATCHES:
        results = search_listings(search)
        for few in (chance.sample(ids, 2), ids[::2], ids[1::2], []):
            assert Matcher(few).matching(search) == sorted(pk for pk in few if pk in results)


NAMES = {
    "Sony WH-1000XM4": ["WH1000XM4", "wh 1000 xm4"],
    "Sony WH-1000XM3": [],
    "Casio FX 991": ["fx991"],
    "Red Bull fridge": ["redbull"],
    "Spiderman mask": ["spider man", "Spider-Man"],
    "Shure SM58": ["SM 58", "sm-58"],
    "Shure SM57": [],
    "iPad 128GB": ["128 gb", "ipad 128"],
    "iPad 256 GB": ["256gb"],
    "HDMI cable 3m": ["3 m", "3 metre cable"],
    "HDMI cable 1.5 m, pack of 3": ["1.5m"],
    "Boots size 9": ["size 9", "boots sz 9"],
    "Boots size 9.5": [
        "size 9.5",
        "size 9 and a half",
        "size nine and a half",
        "size 9.5s",
        "9 1/2",
    ],
    "Clogs size 5": ["size 5s"],
    "Nokia 3310 (AT&T)": ["att nokia", "at&t nokia"],
    "2004 Mazda Miata": ["04 miata", "'04 mazda"],
    "'97 Saab 900": ["1997 saab"],
    "Desk with hutch": ["desk w/ hutch", "desk w hutch"],
    "Desk w/drawers": ["desk with drawers"],
    "Levi's 501 jeans": ["501s", "levis 501s"],
    "Pixel 12": ["pixel twelve"],
    "Audi A4": ["audis"],
    "AKG K240 headphones": ["k240s", "akg k 240s"],
    "Sony noise cancelling earbuds": ["noise canceling earbuds", "noise cancellation"],
    "Korg analog synthesizer": ["analogue synthesiser", "analogue synthesisers"],
    "iPhone 6": ["iphone6"],
    "iPhone 6s": ["iphone 6s"],
    "Røde NT1": ["rode"],
    "Meißen vase": ["meissen"],
    "Trompe-l’œil print": ["oeil"],
    "Non-stick wok": ["nonstick"],
    "Air conditioner 5,000 BTU": ["5000 btu"],
}


def test_a_name_is_found_however_it_is_typed(stock):
    stock(*NAMES)
    stock("Brass lamp", sku="LMP-0042")
    expected = {typed: [title] for title, ways in NAMES.items() for typed in ways}
    expected["lmp-0042"] = ["Brass lamp"]
    assert {typed: found(typed) for typed in expected} == expected


def test_a_sku_that_is_a_word_does_not_make_a_match():
    make_listing("Teak table", sku="coffee")
    assert found("coffee") == []


@pytest.mark.parametrize("size", ["large", "54cm", "19 inch", '19"'])
def test_the_size_of_its_frame_leaves_a_bike_a_bike(size):
    bike = make_listing(f"Kona mountain bike {size} frame")
    make_listing("Kona mountain bike frame")
    assert search_listings(Search(query="mountain bikes")).ids(0, 9) == [bike.pk]


@pytest.mark.parametrize(
    ("title", "description", "wanted", "is_match"),
    [
        ("Canon camera", "Better than Nikon.", "nikon", False),
        ("Canon camera", "My new Nikon replaced it.", "nikon", False),
        ("Old camera", "Sharper than any Zenit, Nikon or Leica.", "nikon", False),
        ("Old camera", "Works.\nKeywords: zenit praktica", "praktica", False),
        ("Old camera", "A Nikon, and sharper than any Zenit.", "nikon", True),
        ("Old camera", "Better than new, leather case.", "leather", True),
        ("Canon camera", "Comes with a Sandisk card.", "sandisk", True),
        ("HD3 camera", "Not as heavy, unlike the rest; HD2 parts fit.", "hd2", False),
    ],
)
def test_what_a_description_says_of_other_goods_meets_no_requirement(
    title, description, wanted, is_match
):
    make_listing(title, description=description)
    assert found(f"{wanted} camera") == found("camera", required=[wanted]) == [title] * is_match


@pytest.mark.parametrize(
    ("query", "title", "other"),
    [
        ("think pad t480", "ThinkPad T480", "ThinkPad T490"),
        ("sound link speaker", "Bose SoundLink speaker", "Bose speaker"),
        ("yoga matt", "Yoga mat", "Matt black frame"),
        ("dart bike", "Dart bike", "Dirt bike"),
        ("puffer jackets", "Down winter jacket", "Denim jacket"),
        ("carbon mountain bikes", "Yeti carbon mountain bike large frame", "Carbon road bike"),
        ("1 bed flat", "Sunny 1BR flat", "Sunny 2BR flat"),
        ("one bedroom apartment", "1bd apartment", "2 bedroom apartment"),
        ("2br apartment", "Apartment, 2 bed/1 bath", "Apartment, 1 bed/2 bath"),
        ("iphone 128g", "iPhone 128GB", "iPhone 64GB"),
        ("iphone 64 gb", "iPhone 64G", "iPhone 128G"),
        ("iphone 5", "iPhone 5", "Haymaker iPhone 5 & 5S case"),
        ("dr who lanyard", "Dr. Who lanyard", "Dr. Scholl's shoes"),
        ("carport", "20 ft. W x 20 ft. L steel carport", "Tarp w/ carport clips"),
        ("android", "Google Pixel 7", "LG washer"),
        ("android phone", "Moto G7 phone", "iPhone 8"),
        ("monitor", "Dell monitor", "Shop window display"),
        ("recliner", "Brown reclining chair", "Brown armchair"),
        ("office chair", "Aeron chair", "Reception chair"),
        ("stereo", "Sharp boombox", "Stereo headset"),
        ("4x4", "Subaru Forester 4WD", "Subaru Legacy"),
        ("4wd", "Suzuki Jimny 4x4", "Suzuki Swift"),
        ("chevy", "Chevrolet Spark", "Ford Ka"),
        ("womens bike", "Ladies' bike", "Men's bike"),
        ("smartphone", "Nokia phone", "Cordless phone"),
        ("phone", "Unlocked phone", "We unlock any phone"),
        ("cover for an iphone", "iPhone 8 case", "Violin case"),
        ("guitar cover", "Guitar cover", "Guitar case"),
        ("ipad", "iPad 9", "iPad 9 black/red case"),
        ("furniture", "Pine table", "Furniture repair service"),
        ("ps4", "PlayStation 4", "PlayStation 3"),
    ],
)
def test_the_thing_is_told_from_one_that_reads_like_it(stock, query, title, other):
    stock(title, other)
    assert found(query) == [title]


def test_units_in_slang_joined_models_and_typos_in_requirements(stock):
    stock("iPhone 12 256GB", "iPhone 12 64GB", "iPhone 11 256 gig", "Seagate 2TB drive", "Gig bag")
    stock("Honda Civic", description="Manual transmission, heated seats.")
    stock("Honda Accord", description="Automatic transmission.")
    for query in ("256 gig iphone12", "iphone12 256gig", "256-gigabyte iphone 12"):
        assert found(query) == ["iPhone 12 256GB"]
    assert found("iphone11", required=["256gb"]) == ["iPhone 11 256 gig"]
    assert found("2 terabyte drive") == found("2 tera drive") == ["Seagate 2TB drive"]
    assert found("gig bag") == ["Gig bag"]
    assert found("honda", required=["manual transmision"]) == ["Honda Civic"]
    assert found("honda with heatted seats") == ["Honda Civic"]
    assert found("honda", excluded=["automatc"]) == ["Honda Civic"]


def test_a_model_of_one_body_is_no_other_by_its_description(stock):
    stock("2009 Camry", "1988 Isuzu", description="A truck is what I drive to work.")
    assert "2009 Camry" not in found("truck")


def test_a_model_is_its_kind_whatever_else_is_required(stock):
    stock("2002 GMC Sierra Z71", description="5.3L, 4X4, new transmission.")
    assert found("pickup truck", required=["4x4"]) == ["2002 GMC Sierra Z71"]


def test_excluding_an_accessory_keeps_what_comes_with_one(stock):
    stock("iPad 9", description="Comes with a leather case.")
    stock("iPad 9 case")
    stock("Honda Civic", description="Manual gearbox.")
    assert found("ipad", excluded=["cases"]) == ["iPad 9"]
    assert set(found(excluded=["case"])) == {"iPad 9", "Honda Civic"}
    assert found("ipad", excluded=["leather"]) == found("honda", excluded=["manual"]) == []


def test_childrens_versions_and_landlines_come_last_unless_asked_for(stock):
    stock("Kids bike", "Old Dawes touring bicycle", "Corded phone", "Cracked iPhone 8 in red")
    assert found("bike") == ["Old Dawes touring bicycle", "Kids bike"]
    assert found("bike for my daughter")[0] == "Kids bike"
    assert found("phone") == ["Cracked iPhone 8 in red", "Corded phone"]
    assert found("landline") == ["Corded phone"]


def test_makers_that_a_title_names_together_are_no_alternatives(stock):
    for title in ("LG Google Nexus phone", "Google Pixel phone"):
        make_listing(title)
    assert found(query="lg google phone") == ["LG Google Nexus phone"]


@pytest.mark.parametrize(
    ("title", "category", "thing"),
    [
        ("Girls road bike - Trek", "Bikes", "road bike"),
        ("iPhone 6 (ATT) 64GB", "", "phone"),
        ("Couch, loveseat and rug", "Furniture", "couch"),
        ("Vintage Raleigh Record 50cm", "Bikes", ""),
        ("iPhone 5 case", "Phones", ""),
    ],
)
def test_a_title_names_the_thing_to_search_for(title, category, thing):
    assert thing_named(title, category) == thing
