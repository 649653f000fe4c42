from market.listings.models import Category
from market.search import embed_pending
from tests.chat.acting.forms import sell_page
from tests.market.samples import make_listing, make_order


def test_a_price_is_suggested_from_other_peoples_listings_and_sales(talk, seller):
    make_listing("Sea kayak", "9000", seller=seller)
    make_listing("Red kayak", "8000", seller=seller, status="sold")
    make_listing("Touring kayak", "300")
    make_listing("Fishing kayak", "400")
    make_listing("Roof rack for kayak", "15", status="sold")
    make_listing("Blue kayak", "7000", status="withdrawn")
    sold = make_listing("Green kayak", "250")
    order = make_order(sold, steps=("accept", "complete"))
    type(order).objects.update(price=177)
    embed_pending()
    said = talk("value kayak")
    assert said.text == (
        "For “kayak” I saw 2 similar listings and 1 sale. The listings ask $300 to $400. "
        "What sold was last listed at $250. Around $300 is typical, before condition and age."
    )
    assert said.go_to is None
    assert talk.press(said, "Ask $300").go_to == "/sell/?title=Kayak&price=300"


def test_a_thing_is_priced_by_its_own_make_before_its_kind(talk):
    assert "1 similar listing and no sales. The listing asks $480." in talk("value Trek bike").text


def test_a_thing_is_priced_by_its_own_model_whatever_else_its_title_says(talk):
    for title, price in {"iPhone 7 128GB": 90, "iPhone 12 32GB unlocked": 300}.items():
        make_listing(title, price)
    embed_pending()
    assert "The listing asks $90." in talk("value iPhone 7 32GB unlocked").text


def test_with_no_name_it_is_the_form_that_is_valued(talk):
    assert talk("value").types == ["none"]
    assert "no similar listings and no sales" in talk("value", page=sell_page(title="Harp")).text
    assert "1 similar listing and no sales" in talk("value", page=sell_page(title="Sofa")).text


def test_a_buyer_hears_what_others_ask_for_the_same_thing(talk):
    kayak = make_listing("Sea kayak", "900")
    embed_pending()
    asked = ("check it | worth", "is that a good price?")
    assert "I saw no similar listings" in talk(*asked, viewing=kayak.pk).text
    make_listing("Touring kayak", "300")
    make_listing("Fishing kayak", "400")
    make_listing("Roof rack for kayak", "15")
    embed_pending()
    said = talk(*asked, viewing=kayak.pk)
    assert "2 similar listings ask $300 to $400" in said.text
    assert said.action["answered"] is False and "ask the seller" in said.text
    assert talk("yes").action["type"] == "offer"
    talk(*asked, viewing=kayak.pk)
    assert "good+price" not in talk("ask it").go_to
    make_listing("Inflatable kayak", "120")
    embed_pending()
    assert "$120 to $400, typically $300," in talk(*asked, viewing=kayak.pk).text


def test_a_title_that_names_no_kind_is_not_priced_by_its_last_word(talk):
    cars = Category.objects.get(slug="cars")
    for title, price in {"2005 Toyota Camry XLE": 8000, "2006 Toyota Avalon": 6000}.items():
        make_listing(title, price, category=cars)
    make_listing("Beats Pill Limited Edition", "220")
    embed_pending()
    said = talk("value 2008 Toyota Highlander Limited")
    assert {card["title"].split()[1] for card in said.json["cards"]} == {"Toyota"}
    assert "no similar listings" in talk("value Geochron D3500").text


def test_a_yes_takes_the_suggested_price(talk):
    for price in (200, 300, 400):
        make_listing("Touring kayak", price)
    talk("sell kayak")
    talk("value")
    assert talk("yes").action["price"] == "300.00"


def test_on_a_listings_page_their_own_is_one_like_it(talk):
    kayak = make_listing("Touring kayak", "300")
    assert talk("value", viewing=kayak.pk).action["query"] == "Touring kayak"
