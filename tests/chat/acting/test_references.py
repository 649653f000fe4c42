import pytest

from market.listings.models import Listing
from tests.market.samples import make_listing


@pytest.mark.parametrize(
    ("name", "sku"),
    [
        ("skillet", "skillet"),
        ("Gagia", "espresso"),
        ("couch", "sofa"),
        ("city bike", "city-bike"),
        ("red bike", "kids-bike"),
        ("cordless drill", "drill"),
        ("cheapest laptop", "laptop"),
        ("most expensive bike", "road-bike"),
    ],
)
def test_a_listing_is_bought_by_name_without_being_shown(talk, name, sku):
    said = talk(f"buy {name}")
    assert (said.types, said.named) == (["checkout"], [sku])
    assert said.go_to == said.action["url"]


def test_an_l_ref_names_its_listing(talk):
    assert talk(f"show L{Listing.objects.get(sku='hose').pk}").named == ["hose"]


def test_a_name_that_fits_several_gets_buttons(talk):
    asked = talk("offer cordless | at 40", "offer 40 for the cordless one")
    assert (asked.types, sorted(asked.cards), asked.go_to) == (["none"], ["drill", "mower"], None)
    picked = talk.press(asked, "Cordless drill")
    assert (picked.types, picked.named, picked.action["amount"]) == (["offer"], ["drill"], "40.00")


def test_the_screen_settles_a_name_that_fits_several(talk):
    talk("show mower")
    assert talk("buy cordless").named == ["mower"]


def test_a_thing_not_in_stock_opens_no_checkout(talk):
    said = talk("buy canoe")
    assert (said.types, said.go_to) == (["search"], None)
    assert not any(card["match"] for card in said.json["cards"])


def test_positions_outlive_a_look_at_one_card(talk):
    cards = talk("search bikes").cards
    assert talk("show first").named == cards[:1]
    assert talk("buy it").named == cards[:1]
    assert talk("buy last").named == cards[-1:]
    assert talk("buy cheaper").named == ["kids-bike"]
    assert talk("compare them").named == cards
    assert talk("buy fifth").types == ["none"]


def test_it_is_not_guessed(talk):
    assert talk("buy it").types == ["none"]
    cards = talk("search bikes").cards
    asked = talk("buy it")
    assert (asked.types, len(asked.buttons)) == (["none"], len(cards))


def test_cheaper_after_a_comparison_is_one_of_the_two(talk):
    talk("search garden")
    talk("compare mower | planters")
    assert talk("buy cheaper").named == ["planters"]


def test_it_is_the_listing_whose_page_is_open_until_the_chat_moves_on(talk):
    page = Listing.objects.get(sku="tent").pk
    talk("show drill")
    assert talk("show it", viewing=page).named == ["tent"]
    talk("show hose")
    assert talk("buy it").named == ["hose"]


def test_a_withdrawn_card_does_not_shift_the_others(talk):
    cards = talk("search bikes").cards
    Listing.objects.filter(sku=cards[0]).update(status="withdrawn")
    assert talk("buy second").named == [cards[1]]


def test_a_listing_reserved_meanwhile_says_so(talk):
    talk("show drill")
    Listing.objects.filter(sku="drill").update(status="reserved")
    said = talk("buy it")
    assert "reserved" in said.text
    assert (said.types, said.go_to) == (["show"], None)


def test_comparing_a_kind_or_against_the_listing_in_hand(talk):
    assert sorted(talk("compare bikes").named) == ["city-bike", "kids-bike", "road-bike"]
    talk("show desk")
    assert talk("compare sofa").named == ["desk", "sofa"]
    assert talk("compare desk | desk").types == ["none"]


def test_buying_both_gives_a_checkout_for_each(talk):
    talk("compare desk | sofa")
    said = talk("buy both")
    assert (said.types, said.named, len(said.buttons)) == (["checkout"], ["desk", "sofa"], 2)


def test_a_hash_number_is_a_position(talk):
    cards = talk("search garden").cards
    assert talk("buy #2").named == [cards[1]]


def test_them_may_be_one_listing(talk):
    talk("search electronics")
    talk("show headphones")
    assert talk("buy them").named == ["headphones"]


def test_positions_run_over_all_the_cards_of_a_reply(talk):
    cards = talk("search bike\nsearch canoe\nsearch tent").cards
    assert talk("show first").named + talk("show last").named == [cards[0], "tent"]


def test_a_question_in_a_comparison_keeps_the_other_listing(talk):
    talk("show desk")
    asked = talk("compare it | cordless")
    assert talk.press(asked, "Cordless drill").named == ["desk", "drill"]


def test_a_card_is_named_by_its_price_or_its_rank_in_price(talk):
    talk("search bikes")
    assert talk("show $45 one").named == ["kids-bike"]
    assert talk("show second cheapest").named == ["city-bike"]


@pytest.mark.parametrize("verb", ["show", "buy", "offer", "ask"])
def test_an_exact_name_beats_one_that_is_a_letter_away(talk, verb):
    for maker in ("Kestrel", "Kestral"):
        make_listing(f"{maker} snowboard", sku=maker)
    assert talk(f"{verb} Kestrel snowboard").named == ["Kestrel"]
    assert talk(f"{verb} Kestral snowboard").named == ["Kestral"]
    assert talk(f"{verb} Kestrel snowbord").named == ["Kestrel"]


@pytest.mark.parametrize("pointer", ["cheaper", "dearer", "first", "them"])
def test_with_nothing_on_the_screen_a_pointer_is_a_question(talk, pointer):
    said = talk(f"buy {pointer}")
    assert (said.types, said.cards, said.go_to) == (["none"], [], None)


def test_numbers_stay_with_their_cards_after_a_comparison(talk):
    first, second, third = talk("search bikes").cards

    def after_comparing(ref):
        assert talk("compare 2 | 3").named == [second, third]
        return talk(f"buy {ref}").named

    assert after_comparing("number 2") == after_comparing("second") == [second]
    assert after_comparing("number 1") == [first]
    assert after_comparing("first") == [second]


def test_a_card_answers_to_its_town(talk):
    talk("search bikes")
    assert talk("show one in Bellevue").named == ["kids-bike"]


def test_a_size_tells_twins_apart(talk):
    for size in ("64 GB", "128GB", "256 GB"):
        make_listing(f"Pixel 6 {size}", sku=size)
    assert talk("buy pixel 6 128 gb").named == ["128GB"]


def test_the_open_browse_or_compare_page_is_the_screen(talk):
    assert talk("buy first", page="/browse/?q=bike&sort=price_desc").named == ["road-bike"]
    assert talk("refine | max 100", page="/browse/?q=bike").cards == ["kids-bike"]
    tent, hose = (Listing.objects.get(sku=sku).pk for sku in ("tent", "hose"))
    assert talk("buy cheaper", page=f"/compare/?listing={tent}&listing={hose}").named == ["hose"]


@pytest.mark.parametrize("page", ["/nowhere/", "/browse/?max_price=x", "//[", "/compare/", "\0"])
def test_a_page_that_shows_nothing_leaves_the_screen(talk, page):
    talk("show hose")
    assert talk("buy it", page=page).named == ["hose"]


@pytest.mark.parametrize("verb", ["buy", "offer", "ask"])
def test_no_form_opens_for_another_maker_than_the_one_named(talk, verb):
    asked = talk(f"{verb} Nikon camera")
    assert (asked.types, asked.go_to) == (["none"], None)
    assert talk.press(asked, "Canon").named == ["camera"]


def test_a_comparative_or_a_model_number_picks_a_card(talk):
    make_listing("2015 Zephyr 3 van", sku="new", description="90k miles.")
    make_listing("2004 Zephyr 4 van", sku="old", description="40k miles.")
    for name, sku in {
        "newer one": "new",
        "older": "old",
        "lower mileage": "old",
        "3": "new",
    }.items():
        talk("search Zephyr")
        assert talk(f"buy {name}").named == [sku]


def test_a_card_of_an_earlier_reply_comes_before_the_rest_of_the_store(talk):
    make_listing("Zephyr van", 900, sku="van")
    make_listing("Zephyr kettle", 25, sku="kettle")
    for name in ("Zephyr", "900"):
        talk("search Zephyr van")
        talk("search lamp")
        assert talk(f"buy {name}").named == ["van"]


def test_a_quality_that_no_card_has_brings_in_no_other_goods(talk):
    make_listing("Zephyr canoe", description="Unsinkable.", sku="canoe")
    talk("search bike")
    assert "checkout" not in talk("buy unsinkable").types


def test_a_number_in_a_title_on_screen_is_not_an_earlier_cards_price(talk):
    make_listing("Zephyr kettle", 12)
    make_listing("Quasar 12 phone", 300, sku="twelve")
    talk("search Zephyr")
    talk("search Quasar")
    assert talk("buy 12").named == ["twelve"]


def test_a_card_that_fits_part_of_a_name_beats_a_strangers_description(talk):
    make_listing("2013 Zephyr saloon", sku="shown")
    make_listing("2007 Quasar", description="Automatic, serviced in 2013.")
    talk("search Zephyr")
    assert talk("check 2013 automatic").named == ["shown"]


def test_a_make_is_sought_among_the_searchs_further_results(talk):
    for number in range(7):
        make_listing(f"Stool {number}", 10 + number)
    make_listing("Vitra stool", "300", sku="stool")
    make_listing("Vitra clock", "200")
    assert "stool" not in talk("search stool | sort cheapest").cards
    assert talk("show Vitra one").named == ["stool"]


def test_the_older_one_asks_which_when_the_cards_do_not_say(talk):
    shown = talk("search bike").cards
    said = talk("buy older one")
    assert (said.text, said.cards) == ("Which one do you mean?", shown)
