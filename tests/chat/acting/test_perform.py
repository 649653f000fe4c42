import pytest

from chat.service import handle_button
from market.accounts.models import Block
from market.core.errors import Refused
from market.listings.models import Listing
from market.look import Look, get_look
from market.trade.models import Offer, Order
from tests.chat.acting.forms import form_at
from tests.market.samples import make_agreed_offer, make_user


def test_checkout_reserves_nothing_by_itself(talk):
    assert talk("buy hose").go_to
    assert not Order.objects.exists()


def test_nobody_is_sent_to_buy_their_own_listing(talk):
    talk.visitor.user = Listing.objects.first().seller
    said = talk("buy hose")
    assert (said.text, said.go_to) == ("Garden hose with reel is your own listing.", None)


def test_each_request_of_a_message_gets_its_own_money(talk):
    said = talk("search desk | max 100\nsell chair | price 30")
    search, sale = said.json["actions"]
    assert (search["max_price"], sale["price"]) == ("100.00", "30.00")
    assert talk("logo Under $5\nsearch desk", "logo Under $5, then find a desk").cards[0] == "desk"


def test_a_fourth_request_is_left_for_a_button(talk):
    said = talk("dark\nlarger\nhide footer\nanswer fees\nsearch lamp")
    assert (said.types, said.cards) == (["theme", "hide", "answer"], [])
    assert said.text.endswith("I do 3 things at a time, so I left: Search for lamp.")
    assert talk.press(said, "Search for lamp").cards == ["lamp"]


def test_an_unsure_model_does_nothing_until_the_visitor_picks(talk):
    asked = talk("light", "light", rival="search light")
    assert (asked.types, get_look(talk.visitor)) == (["none"], Look())
    assert asked.buttons == ["Restyle: light mode", "Search for light"]
    assert talk.press(asked, "Search").cards[0] == "lamp"


def test_a_models_sentence_is_dropped_where_it_could_contradict_the_cards(talk):
    assert "Enjoy" in talk("search desk", remark="Enjoy the hunt.").text
    assert "Only" not in talk("search desk", remark="Only $5!").text
    assert "Here" not in talk("search canoe", remark="Here are some canoes.").text


def test_two_purchases_are_one_checkout_action(talk):
    asked = talk("buy tent\nbuy cordless")
    assert talk.press(asked, "Cordless drill").named == ["tent", "drill"]


def test_an_offer_opens_the_filled_in_form_and_sends_nothing(talk, client):
    said = talk("offer hose | at 12,50", "offer 12,50 for the hose")
    assert (said.types, said.action["url"]) == (["offer"], said.go_to)
    assert 'value="12.50"' in client.get(said.go_to).text
    assert not Offer.objects.exists()


def test_checkout_honours_an_accepted_offer(talk):
    offer = make_agreed_offer(Listing.objects.get(sku="hose"), "15")
    assert "($20)" in talk("buy hose").text
    talk.visitor.user = offer.buyer
    assert "the $15 that you agreed" in talk("buy hose").text


def test_nobody_is_sent_to_trade_across_a_block(talk):
    talk.visitor.user = make_user("buyer")
    Block.objects.create(blocker=Listing.objects.first().seller, blocked=talk.visitor.user)
    assert [talk(command).go_to for command in ("buy hose", "offer hose")] == [None, None]


@pytest.mark.parametrize(
    ("command", "draft"),
    [
        ("ask first | if the first one has a bell", "Could you tell me whether it has a bell?"),
        ("ask cheaper | say the cheaper one looks good", "It looks good"),
        ("ask number 2 | if number 2 folds", "Could you tell me whether it folds?"),
    ],
)
def test_a_draft_does_not_speak_of_cards_that_the_seller_cannot_see(talk, client, command, draft):
    talk("search bikes")
    assert f"Hello! {draft}</textarea>" in client.get(talk(command).go_to).text


def test_a_draft_holds_only_what_was_meant_for_the_seller(talk, client):
    plain = talk("ask desk", "message them, I can go up to 200")
    assert (
        "Hello! I am interested in “Oak writing desk”.</textarea>" in client.get(plain.go_to).text
    )
    said = talk("ask desk | if he would take 50", "ask if he would take 50 and my max is 80")
    draft = "Hello! Could you tell me whether you would take 50?</textarea>"
    assert draft in client.get(said.go_to).text


def test_the_amount_is_the_one_that_the_model_labelled(talk):
    message = "It says $90, I hoped for 60, but I could do seventy five"
    assert talk("offer desk | at seventy five", message).action["amount"] == "75.00"
    assert talk("offer desk", "$90 seems steep for a 2009").action["amount"] is None


@pytest.mark.parametrize(
    ("command", "field"), [("offer desk | at 80", "amount"), ("search desk | max 80", "max_price")]
)
def test_a_sum_in_another_currency_is_asked_about(talk, command, field):
    said = talk(command, "the desk, 80 euros")
    assert (said.action[field], said.go_to) == (None, None)
    assert said.text.endswith("I left out “80 euros”. How much is that in USD?")


def test_an_offer_below_the_price_is_worked_out_from_the_listing(talk):
    assert (
        talk("offer hose | off 10%", "would they take 10% off the hose").action["amount"] == "18.00"
    )


def test_a_link_cannot_be_pressed_as_a_button(talk):
    talk("open inbox")
    with pytest.raises(Refused, match="is a link"):
        handle_button(visitor=talk.visitor, button=f"{talk.visitor.turns.get().pk}-0")


def test_an_offers_terms_reach_its_note_and_outlast_a_raise(talk, client):
    message = "70 if he delivers it, though I could go to 85"
    said = talk("offer desk | at 70 | terms if he delivers it", message)
    note = "Terms: if you deliver it."
    assert form_at(client, said.go_to) == {"amount": "70", "note": note}
    assert note in said.text
    assert form_at(client, talk("offer it | up 5").go_to) == {"amount": "75", "note": note}
    assert form_at(client, talk("offer it | at 60").go_to) == {"amount": "60"}


def test_a_full_draft_says_so_and_loses_nothing(talk):
    talk("ask desk | say " + (first := "I can come on Friday. " * 20).strip())
    talk(more := "ask it | say " + "Or on Sunday. " * 30 + "| also")
    assert "type the rest on its page" in talk(more).text
    assert first.replace(" ", "+") in talk("ask it").go_to


def test_nobody_is_asked_to_choose_between_two_ways_back(talk):
    talk("dark")
    assert talk("reset", rival="undo").types == ["reset"]
    assert talk("reset", rival="search").types == ["none"]


def test_thanks_after_an_offer_hears_that_it_is_not_sent(talk):
    talk("offer desk | at 70")
    assert talk("none").text == "Nothing reaches the seller unless you confirm it on its page."
