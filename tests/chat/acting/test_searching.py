import pytest

from chat.models import Turn
from chat.service import handle_button
from market.accounts.visitors import remember_place
from market.listings.models import Listing
from market.listings.places import locate, resolve
from tests.chat.conftest import Said
from tests.market.samples import make_listing

BIKES = ["city-bike", "kids-bike", "road-bike"]


def chips(said):
    return [chip["label"] for chip in said.json["chips"]]


def test_a_search_counts_what_it_shows(talk):
    said = talk("search bike | min 100 | max 500")
    assert sorted(said.cards) == ["city-bike", "road-bike"]
    assert said.text == "I found 2 listings for “bike” ($100 to $500)."
    assert [card["match"] for card in said.json["cards"]] == [True, True]


def test_a_superlative_comes_from_the_database(talk):
    Listing.objects.filter(sku="road-bike").update(price=5)
    assert "The cheapest is Trek Domane road bike ($5)." in talk("search bike | sort cheapest").text


def test_nothing_found_is_a_plain_no_and_an_offer_to_watch(talk):
    said = talk("search canoe | max 80 | not plastic")
    assert said.text.startswith("No, there is nothing for “canoe” (not plastic, up to $80)")
    assert not any(card["match"] for card in said.json["cards"])
    watch = talk.press(said, "Watch").action
    assert (watch["type"], watch["query"], watch["max_price"]) == ("watch", "canoe", "80.00")
    assert "excluded=plastic" in watch["url"]


@pytest.mark.parametrize("whom", ["my dad", "grandparents"])
def test_a_query_that_names_nothing_is_not_said_to_be_matched(talk, whom):
    said = talk(f"search gift for {whom} | max 30")
    assert said.text.startswith(f"“gift for {whom}” could be anything, so name a thing")
    assert chips(said) == ["up to $30"] and said.cards


def test_with_nothing_else_to_go_by_it_only_asks(talk):
    said = talk("search present for my aunt")
    assert said.text.endswith("so name a thing or an interest.") and not said.cards
    assert chips(talk("refine | max 30")) == ["up to $30"]


def test_near_misses_are_labelled(talk):
    said = talk("search Nikon camera")
    assert (said.cards[0], said.json["cards"][0]["match"]) == ("camera", False)
    assert said.text.startswith("No, there is nothing")
    assert "Other" in said.text


def test_many_results_link_to_the_rest(talk):
    said = talk("search")
    assert (len(said.cards), said.buttons) == (6, ["See all 28"])


def test_a_chip_takes_its_part_off_the_search(talk):
    said = talk("search bike | not Trek | max 100 | near Seattle")
    assert chips(said) == ["bike", "not Trek", "up to $100", "near Seattle, WA"]
    wider = Said(handle_button(visitor=talk.visitor, button=said.json["chips"][2]["button"]))
    assert sorted(wider.cards) == ["city-bike", "kids-bike"]
    assert chips(wider) == ["bike", "not Trek", "near Seattle, WA"]


@pytest.mark.parametrize(
    ("commands", "left"),
    [
        ("search bike | min 200; refine | max 130", ["bike", "up to $130"]),
        ("search bike | max 50; refine | min 100", ["bike", "$100 or more"]),
        ("search bike | max 50; refine | with red", ["bike", "with red", "up to $50"]),
        ("search Trek bike; refine | drop trek | with Dutch", ["bike", "with Dutch"]),
        ("search bike | with Trek or Giant; refine | not Trek", ["bike", "with Giant", "not Trek"]),
        ("search bike | not red; refine | drop not red", ["bike"]),
        ("search bike | not red; refine | with red", ["bike", "with red"]),
        ("search bike | in Tacoma; refine | near Seattle", ["bike", "near Seattle, WA"]),
        (
            "search bike | in Tacoma | max 9 | ships; refine | drop place | drop price",
            ["bike", "with shipping"],
        ),
        ("search bike | with Trek, Giant, or Kona", ["bike", "with Trek or Giant or Kona"]),
        ("search bike | with Trek/Giant; refine | drop Trek", ["bike", "with Giant"]),
        ("search bike | not red/blue", ["bike", "not red or blue"]),
        ("search bike | with a/c | with 1,200 W", ["bike", "with a/c", "with 1,200 W"]),
        ("search red bike; refine | drop red | with blue | also", ["bike", "with red or blue"]),
        (
            "search bike | with red or blue; refine | drop blue | with pink | also",
            ["bike", "with red or blue or pink"],
        ),
        (
            "search bike | in Tacoma; refine | in Seattle | also",
            ["bike", "in Tacoma, WA", "in Seattle, WA"],
        ),
        ("search bike | max 50; search lamp", ["lamp"]),
        (
            "search red bike | not kids | max 50 | in Tacoma; search lamp | same",
            ["lamp", "up to $50", "in Tacoma, WA"],
        ),
        ("search bike | max 50; search lamp | same | max 9", ["lamp", "up to $9"]),
        ("search lamp | same", ["lamp"]),
        ("search bike | max 50; search", []),
        ("search bike | max 500; show first; refine", ["bike", "up to $500"]),
        ("search bike; show first; refine | condition fair", ["bike", "condition: fair or better"]),
    ],
)
def test_a_follow_up_narrows_replaces_or_drops_and_keeps_the_thing(talk, commands, left):
    assert chips([talk(command) for command in commands.split("; ")][-1]) == left


def test_a_condition_takes_in_the_better_ones(talk, client):
    said = talk("search kitchen | condition good")
    assert {"skillet", "mixer"} <= set(said.cards)
    assert "KitchenAid" in client.get(said.action["url"]).text
    assert talk("refine | condition like new").cards == ["mixer"]


def test_in_is_the_town_and_near_is_around_it(talk):
    assert talk("search bike | in Bellevue").cards == ["kids-bike"]
    said = talk("search bike | near Seattle | sort nearest")
    assert (said.cards[0], sorted(said.cards), said.action["near"]) == (
        "road-bike",
        BIKES,
        "Seattle",
    )
    assert said.json["cards"][0]["distance_km"] == 0 < said.json["cards"][1]["distance_km"]
    assert talk("refine | within 2 miles").cards == ["road-bike"]


def test_a_name_that_is_no_town_but_a_maker_is_required(talk):
    make_listing("Zorvakel rug")
    make_listing("Plain rug")
    said = talk("search rug | in Zorvakel")
    assert (said.action["required"], len(said.cards)) == (["Zorvakel"], 1)
    assert talk("watch rug | in Zorvakel").action["required"] == ["Zorvakel"]


@pytest.mark.parametrize(
    ("thing", "wish", "cards"),
    [
        ("bike", "for my 5 year old", ["kids-bike"]),
        ("bike", "under 5 years old", BIKES),
        ("sofa", "for my 5 year old", ["sofa"]),
    ],
)
def test_a_childs_age_keeps_what_is_for_children_if_anything_is(talk, thing, wish, cards):
    assert sorted(talk(f"search {thing} | wish {wish}").cards) == cards


def test_what_cannot_be_applied_is_said(talk):
    said = talk("search bike | near Xqzzyville | wish reliable")
    assert "I don't know the place “Xqzzyville”" in said.text
    assert "I can't filter by “reliable”" in said.text
    assert (sorted(said.cards), chips(said)) == (BIKES, ["bike"])


def test_a_misspelt_town_of_the_store_is_applied_under_its_name(talk):
    Listing.objects.filter(sku="road-bike").update(**locate("Tacoma, WA"))
    assert chips(talk("search bike | in tacomma")) == ["bike", "in Tacoma, WA"]


def test_near_me_is_the_remembered_place(talk):
    assert "I don't know where you are" in talk("search bike | near me").text
    remember_place(visitor=talk.visitor, place=resolve("Seattle"))
    assert chips(talk("search bike | near me")) == ["bike", "near Seattle, WA"]


def test_asking_for_cheaper_than_the_cheapest_is_told_so(talk):
    talk("search sofa")
    said = talk("refine | sort cheapest")
    assert said.text == "Nothing for “sofa” is cheaper than Grey three-seat sofa ($220)."


@pytest.mark.parametrize(
    ("title", "budget", "query", "cards"),
    [
        ("Green velvet couch", 250, "couch", ["sofa"]),
        ("Raleigh Record", 80, "", ["lamp", "office-chair"]),
    ],
)
def test_a_follow_up_on_a_listings_page_is_for_its_thing_or_else_its_category(
    talk, title, budget, query, cards
):
    category = Listing.objects.get(sku="sofa").category
    listing = make_listing(title, price=900, category=category)
    said = talk(f"refine | max {budget}", viewing=listing.pk)
    assert (said.action["query"], said.cards) == (query, cards)


def test_a_watch_without_words_is_for_the_search_on_screen(talk):
    assert talk("watch").types == ["none"]
    talk("search canoe | near Seattle")
    watch = talk("watch | max 90").action
    assert (watch["query"], watch["near"], watch["max_price"]) == ("canoe", "Seattle", "90.00")


def test_more_goes_through_every_result_once_and_in_order(talk):
    seen = talk("search | sort cheapest | max 150").cards
    while (said := talk("more")).cards:
        assert (said.types, said.action["max_price"]) == (["search"], "150.00")
        seen += said.cards
    prices = dict(Listing.objects.filter(price__lte=150).values_list("sku", "price"))
    assert len(seen) > 12
    assert sorted(seen) == sorted(prices)
    assert [prices[sku] for sku in seen] == sorted(prices.values())
    assert said.text == "There is nothing more (up to $150) right now."


def test_places_count_the_new_cards_and_talk_in_between_loses_nothing(talk):
    first = talk("search").cards
    talk("compare first | second")
    said = talk("more")
    assert (said.text, said.buttons) == ("Here are 6 more.", ["See all 28"])
    assert not set(first) & set(said.cards)
    assert talk("buy second").named == [said.cards[1]]


def test_the_end_offers_a_watch_and_keeps_the_cards_in_reach(talk):
    cards = talk("search bike | min 100").cards
    said = talk("more")
    assert (said.cards, said.buttons) == ([], ["Watch for it"])
    assert talk("show first").named == cards[:1]


def test_a_turn_as_the_first_release_stored_it_carries_on(talk):
    cards = talk("search bike").cards
    search = {"url": None, "type": "search", "query": "bike", "sort": None, "refine": False}
    search |= {"min_price": None, "max_price": "200.00"}
    shown = Turn.objects.get().screen["shown"]
    Turn.objects.update(screen={"shown": shown, "focus": [], "search": search, "sale": None})
    assert talk("show last").named == cards[-1:]
    assert talk("refine | min 100").cards == ["city-bike"]


def test_a_new_alternative_lifts_its_exclusion(talk):
    talk("search bike | not Trek")
    action = talk("refine | with Trek or Giant").action
    assert (action["required"], action["excluded"]) == (["Trek or Giant"], [])


def test_a_listing_that_the_last_search_does_not_find_ends_that_search(talk):
    talk("search bike")
    sofa = Listing.objects.get(sku="sofa")
    assert talk("refine | sort cheapest", viewing=sofa.pk).action["query"] == "sofa"


def test_a_lone_near_miss_does_not_take_the_listings_place(talk):
    talk("show hose")
    assert talk("search purple sofa").cards == ["sofa"]
    assert "Which one do you mean?" in talk("offer it | at 15").text


def test_what_else_on_a_card_goes_back_to_the_others(talk):
    talk("search bike")
    talk("show first")
    assert sorted(talk("more").cards) == BIKES
    assert "nothing more" in talk("more").text


def test_a_yes_after_an_empty_search_watches_for_it(talk):
    assert talk("search harpsichord | max 900").text.endswith("Shall I watch for one?")
    assert talk("yes").action["type"] == "watch"


@pytest.mark.parametrize(
    ("thing", "wish", "meant", "other"),
    [
        ("kayak", "just for 2 people", "Kayak, 2-person", "1 person kayak"),
        ("kayak", "for two people", "2 person kayak", "1 person kayak"),
        ("sedan", "something Japanese", "Honda Accord sedan", "BMW 320 sedan"),
    ],
)
def test_a_wish_that_titles_settle_is_applied(talk, thing, wish, meant, other):
    make_listing(meant, sku="meant")
    make_listing(other)
    said = talk(f"search {thing} | wish {wish}")
    assert said.cards == ["meant"] and "can't filter" not in said.text
