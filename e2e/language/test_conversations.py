"""Messages that lean on what came before, or on a catalog that has just changed."""

import pytest

from e2e.support.goods import brand


def acted_on(answer):
    return [(action["type"], action.get("listings")) for action in answer["actions"]]


def matches(answer, among):
    names = {listing["id"]: name for name, listing in among.items()}
    return {names[card["id"]] for card in answer["cards"] if card["match"] and card["id"] in names}


@pytest.fixture(scope="module")
def benches(publish, maker):
    oak = {"place": "Spokane, WA", "condition": "like_new", "description": "It weighs 30 kg."}
    pine = {"place": "Boise, ID", "condition": "fair", "description": "It weighs 12 kg."}
    return {
        "oak": publish(f"{maker} oak bench", **oak),
        "pine": publish(f"{maker} pine bench", shipping_price=9, **pine),
    }


def test_a_place_is_applied_and_then_replaced(chat, benches, maker):
    assert matches(chat.say(f"any {maker} benches near Spokane?"), benches) == {"oak"}
    assert matches(chat.say("what about Boise"), benches) == {"pine"}


def test_condition_and_shipping_are_requirements(chat, benches, maker):
    assert matches(chat.say(f"a {maker} bench in like new condition"), benches) == {"oak"}
    chat.forget()
    chat.say(f"show me {maker} benches")
    assert matches(chat.say("only ones that ship"), benches) == {"pine"}


def test_the_cards_keep_their_numbers_and_answer_together(chat, benches, maker):
    assert acted_on(chat.say("I'll take the cheaper one")) == [("none", None)]
    first, second, *_ = (card["id"] for card in chat.say(f"show me {maker} benches")["cards"])
    assert acted_on(chat.say("compare 2 and 1")) == [("compare", [second, first])]
    reply = chat.say("where are they?")["reply"]
    assert "Spokane" in reply and "Boise" in reply
    assert acted_on(chat.say("which is the lightest?")) == [("show", [benches["pine"]["id"]])]
    assert acted_on(chat.say("tell me about number 2")) == [("show", [second])]


def test_a_question_goes_on_to_the_next_card(chat, benches, maker):
    chat.say(f"show me {maker} benches")
    replies = [chat.say(said)["reply"] for said in ("where is the first one?", "and the second?")]
    assert all("Pickup is in" in reply for reply in replies)
    assert {"Spokane" in reply for reply in replies} == {True, False}


def test_the_chats_own_questions_are_answered_by_typing(chat, benches, maker):
    chat.say(f"show me {maker} benches")
    assert acted_on(chat.say("I'd like to offer 25 for it")) == [("none", None)]
    (offer,) = chat.say("I meant the pine one")["actions"]
    pine = [benches["pine"]["id"]]
    assert (offer["type"], offer["listings"], offer["amount"]) == ("offer", pine, "25.00")
    assert "Shall I ask the seller?" in chat.say("does it have a warranty?")["reply"]
    (message,) = chat.say("yeah, please do that")["actions"]
    assert (message["type"], message["listings"]) == ("message", pine)
    assert "warranty" in message["url"]


def test_too_widens_a_search(chat, benches, maker):
    assert matches(chat.say(f"{maker} benches in Spokane"), benches) == {"oak"}
    assert matches(chat.say("Boise would be fine too"), benches) == {"oak", "pine"}


def test_going_back_and_beginning_again_are_about_the_search(chat, benches, maker):
    found = chat.say(f"show me {maker} benches")
    chat.say("tell me about the first")
    again = chat.say("ok, back to the search results")
    assert (again["actions"], matches(again, benches)) == (found["actions"], {"oak", "pine"})
    answer = chat.say("let's start all over")
    assert (acted_on(answer), answer["chips"]) == ([("search", None)], [])


def test_a_follow_up_narrows_and_a_later_one_drops(chat, stock, maker):
    chat.say(f"show me {maker} rugs")
    answer = chat.say("only silk ones")
    assert matches(answer, stock) == {"silk rug"}
    assert "with silk" in [chip["label"] for chip in answer["chips"]]
    assert matches(chat.say("it doesn't have to be silk"), stock) == {"silk rug", "wool rug"}


def test_an_exclusion_and_alternatives(chat, stock, maker):
    assert matches(chat.say(f"I need a {maker} rug, but not wool"), stock) == {"silk rug"}
    chat.forget()
    chat.say(f"{maker} rugs")
    assert matches(chat.say("in wool or cotton"), stock) == {"wool rug"}


def test_questions_on_a_listings_page(chat, stock):
    page = stock["telescope"]["id"]
    answer = chat.say("Hello! How many eyepieces does it come with?", viewing=page)
    assert (acted_on(answer), answer["actions"][0]["answered"]) == ([("show", [page])], True)
    assert "two eyepieces" in answer["reply"]
    answer = chat.say("is the logo on it dark or light?")
    assert (acted_on(answer), answer["actions"][0]["answered"]) == ([("show", [page])], False)


def test_the_offer_is_the_sum_that_the_buyer_would_pay(chat, stock):
    message = "Hi, 180 is a lot for me. I was thinking 120 but I'd go to 140 if I can have it today"
    (offer,) = chat.say(message, viewing=stock["telescope"]["id"])["actions"]
    assert (offer["type"], offer["amount"]) == ("offer", "140.00")


def test_the_buyers_limit_does_not_reach_the_seller(chat, stock):
    message = "ask if she would take 130, my max is 165"
    (action,) = chat.say(message, viewing=stock["telescope"]["id"])["actions"]
    filled_in = action["url"].partition("?")[2]
    assert action["type"] == "message"
    assert "130" in filled_in and "165" not in filled_in


def test_a_sum_in_another_currency_is_asked_about(chat, stock):
    currency = stock["kettle"]["currency"]
    answer = chat.say(f"sell my cello for {'£' if currency == 'EUR' else '€'}90")
    assert [(action["type"], action["price"]) for action in answer["actions"]] == [("sell", None)]
    assert f"How much is that in {currency}?" in answer["reply"]


def test_a_price_is_suggested_from_the_listings_that_were_seen(chat, stock, maker):
    answer = chat.say(f"what should I charge for my {maker} snowboard?")
    assert acted_on(answer) == [("appraise", None)]
    assert "similar listing" in answer["reply"] and answer["cards"]


def test_a_seller_fills_in_the_form_and_corrects_it(chat):
    (sale,) = chat.say("selling my tuba and 2 mutes, like new, 300, pickup in Boise")["actions"]
    said = (sale["title"].lower(), sale["price"], sale["condition"], sale["place"])
    assert said == ("tuba and 2 mutes", "300.00", "like_new", "Boise")
    (changed,) = chat.say("on second thought make it 275")["actions"]
    assert (changed["type"], changed["title"], changed["price"]) == (
        "sell",
        sale["title"],
        "275.00",
    )


def test_a_seller_corrects_one_word_of_the_title(chat):
    chat.say("sell my Yamaha alto saxophone for 400")
    (changed,) = chat.say("oops, it's a tenor, not an alto")["actions"]
    assert (changed["title"], changed["price"]) == ("Yamaha tenor saxophone", "400.00")


def test_a_bare_make_goes_into_the_form_and_words_come_out_of_it(chat):
    chat.say("I'm selling my cello")
    (sale,) = chat.say("stentor student 3/4")["actions"]
    assert sale["type"] == "sell" and "stentor" in sale["url"].lower()
    assert "rosin" in chat.say("it comes with some rosin")["actions"][0]["url"]
    assert "rosin" not in chat.say("actually take out the bit about rosin")["actions"][0]["url"]


def test_an_offer_is_raised_and_left_for_the_buyer_to_send(chat, stock):
    chat.say("would they take 130?", viewing=stock["telescope"]["id"])
    (offer,) = chat.say("go up by 15")["actions"]
    assert (offer["type"], offer["amount"]) == ("offer", "145.00")
    assert acted_on(chat.say("good, send it")) == [("none", None)]


def test_a_draft_is_added_to(chat, stock):
    chat.say("ask the seller if it has a tripod", viewing=stock["telescope"]["id"])
    (message,) = chat.say("also ask how old it is")["actions"]
    assert "tripod" in message["url"] and "old" in message["url"]


def test_a_price_is_set_beside_others_and_the_limits_outlast_the_thing(chat, benches, maker):
    chat.say(f"{maker} rugs in Spokane")
    assert matches(chat.say(f"same place, but a {maker} bench"), benches) == {"oak"}
    assert "similar listing" in chat.say("is that a fair price?")["reply"]


def test_the_only_card_of_a_search_is_what_they_talk_about(chat, benches, maker):
    assert matches(chat.say(f"{maker} benches in Spokane"), benches) == {"oak"}
    assert matches(chat.say("how about Boise"), benches) == {"pine"}
    (offer,) = chat.say("20 cash and I collect tonight")["actions"]
    pine = [benches["pine"]["id"]]
    assert (offer["type"], offer["listings"], offer["amount"]) == ("offer", pine, "20.00")


def test_a_named_change_is_undone_and_redone(chat):
    chat.say("give the page a pink to blue gradient")
    chat.say("bigger text please")
    (undo,) = chat.say("get rid of that gradient")["actions"]
    assert (undo["type"], undo["part"]) == ("undo", "gradient")
    assert acted_on(chat.say("redo that")) == [("redo", None)]


def test_the_look_changes_only_as_asked(chat, stock):
    assert acted_on(chat.say("can you make the logo a bit bigger")) == [("none", None)]
    page = stock["snowboard"]["id"]
    assert acted_on(chat.say("is it too big for a child?", viewing=page)) == [("show", [page])]


def test_a_worry_about_scams_gets_the_safety_text(chat):
    (answer,) = chat.say("the seller wants money up front, could it be a scam?")["actions"]
    assert (answer["type"], answer["topic"]) == ("answer", "safety")


def test_from_a_search_by_a_comparison_to_the_cheaper_one(chat, stock, maker):
    wool, silk = stock["wool rug"]["id"], stock["silk rug"]["id"]
    shown = [card["id"] for card in chat.say(f"show me {maker} rugs")["cards"]]
    assert set(shown[:2]) == {wool, silk}
    assert acted_on(chat.say("compare the first two")) == [("compare", shown[:2])]
    assert acted_on(chat.say("I'll buy the cheaper one")) == [("checkout", [wool])]


def test_asking_for_more_goes_on_with_the_same_search(chat, stock, maker):
    first, more = chat.say(f"show me {maker} rugs"), chat.say("show me more")
    assert more["actions"] == first["actions"]
    assert not {card["id"] for card in first["cards"]} & {card["id"] for card in more["cards"]}


def test_it_is_the_listing_last_talked_about(chat, stock, maker):
    answer = chat.say(f"does the {maker} telescope come with a tripod?")
    assert "tripod" in answer["reply"]
    answer = chat.say("would they take 150 for it?")
    assert acted_on(answer) == [("offer", [stock["telescope"]["id"]])]
    assert answer["actions"][0]["amount"] == "150.00"


def test_a_new_listing_can_be_bought_and_a_withdrawn_one_cannot(chat, seller, publish):
    listing = publish(f"{brand()} metronome")
    wanted = ("checkout", [listing["id"]])
    assert acted_on(chat.say(f"I want to buy the {listing['title']}")) == [wanted]
    assert seller.get(f"/listings/{listing['id']}")["status"] == listing["status"]
    seller.post(f"/listings/{listing['id']}/moves", {"move": "withdraw"})
    assert wanted not in acted_on(chat.say(f"I want to buy the {listing['title']}"))


def test_a_comparative_orders_the_cards(chat, benches, maker):
    chat.say(f"show me {maker} benches")
    for wish, first in {"lighter": "pine", "heavier": "oak"}.items():
        assert chat.say(f"I need something {wish}")["cards"][0]["id"] == benches[first]["id"]


def test_an_offer_keeps_its_terms_and_not_the_limit(chat, benches, maker):
    chat.say(f"tell me about the {maker} oak bench")
    (offer,) = chat.say("I'll do 20 if you deliver it, my ceiling is 27")["actions"]
    assert offer["amount"] == "20.00"
    assert offer["url"].endswith("note=Terms%3A+if+you+deliver+it.")


def test_postage_on_top_is_not_free_and_a_change_is_undone(chat):
    chat.say("I want to sell my walking boots")
    (sale,) = chat.say("35 plus postage")["actions"]
    assert (sale["price"], sale["shipping_price"]) == ("35.00", None)
    chat.say("make it 50")
    assert chat.say("no, undo that")["actions"][0]["price"] == "35.00"
    assert chat.say("dark mode")["actions"][0]["type"] == "theme"
