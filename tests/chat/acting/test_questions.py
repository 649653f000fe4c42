from datetime import UTC, datetime

import pytest

from market.listings.models import Listing
from market.trade.services.reviews import write_review
from tests.market.samples import make_listing, make_order


@pytest.mark.parametrize(
    ("command", "message", "expected", "answered"),
    [
        ("check stroller", "does the stroller have a rain cover", "rain cover included", True),
        ("check hose | price", "how much is the hose", "The price is $20.", True),
        ("check jacket | condition", "condition of the jacket?", "listed as “good”", True),
        (
            "check tent | place | shipping",
            "tent: where, posted?",
            "Seattle. The seller ships",
            True,
        ),
        ("check sofa | shipping", "how much is shipping for the sofa", "pickup only", True),
        ("check sofa | available", "sofa still there?", "still for sale", True),
        ("show hose", "tell me about the hose", "30 m, with spray nozzle.", True),
        ("check desk", "is there a warranty on the desk", "The listing does not say.", False),
    ],
)
def test_a_question_is_answered_from_the_listing(talk, command, message, expected, answered):
    said = talk(command, message)
    assert expected in said.text
    assert said.action["answered"] is answered
    assert ("Shall I ask the seller?" in said.text) is not answered


def test_an_empty_field_gives_way_to_the_description(talk):
    make_listing("Kettle", description="Two litres. It is in mint condition.")
    assert "“It is in mint condition.”" in talk("check kettle | condition", "what condition?").text


@pytest.mark.parametrize(
    ("question", "answer"),
    [("how many drawrs", "Six drawers."), ("whats the wieght", "Weighs 40 kg.")],
)
def test_a_question_with_a_typo_is_answered(talk, question, answer):
    chest = make_listing("Pine chest", description="Six drawers. No pets here. Weighs 40 kg.")
    assert f"says: “{answer}”" in talk("check it", question, viewing=chest.pk).text


def test_two_sentences_that_answer_are_quoted_apart(talk):
    make_listing("Kettle", description="A dent in the lid. Two litres. Another dent at the base.")
    said = talk("check kettle", "any dents?")
    assert "says: “A dent in the lid.” and “Another dent at the base.”" in said.text


def test_a_question_about_the_seller_gets_their_rating(talk):
    order = make_order(steps=["accept", "complete"])
    make_listing("Kettle", seller=order.seller)
    assert talk("check kettle | seller", "any reviews?").text.endswith("with 0 reviews.")
    for author in (order.buyer, order.seller):
        write_review(order=order, author=author, rating=4)
    said = talk("check kettle | seller", "any reviews?")
    assert f"{order.seller}, with 1 review, averaging 4.0 out of 5." in said.text


def test_an_open_question_becomes_a_draft_without_what_stood_around_it(talk, client):
    question = "is there a warranty on the desk"
    asked = talk(f"check desk | asks {question}", f"my limit is 80 {question} cant go higher")
    said = talk.press(asked, "Ask the seller")
    assert "Hello! Is there a warranty on the desk?</textarea>" in client.get(said.go_to).text


def test_the_last_question_is_put_to_another_card(talk, client):
    for sku, text in {"a": "Has a tow hitch.", "b": "The tow hitch is bent.", "c": "Runs."}.items():
        make_listing(f"Zephyr van {sku.upper()}", description=text, sku=sku)
    cards = talk("search Zephyr van").cards
    a, b, c = (("first", "second", "third")[cards.index(sku)] for sku in "abc")
    assert "Has a tow hitch." in talk(f"check {a}", "is there a tow hitch?").text
    said = talk(f"check {b} | again", "and that one?")
    assert (said.named, said.action["answered"]) == (["b"], True)
    assert "says: “The tow hitch is bent.”" in said.text
    said = talk.press(talk(f"check {c} | again", "and that one?"), "Ask the seller")
    assert "Hello! Is there a tow hitch?</textarea>" in client.get(said.go_to).text


@pytest.mark.parametrize("since", ["search bikes", "show first", "compare first | second"])
def test_a_question_is_not_repeated_once_the_talk_has_moved_on(talk, since):
    talk("search bikes")
    talk("check first | price", "how much is the first?")
    talk(since)
    said = talk("check second | again", "and the second?")
    assert "The price is" not in said.text and "does not say" not in said.text
    assert said.action["type"] == "show"


def test_a_question_outlasts_the_choice_of_its_listing(talk, client):
    asked = talk("check cordless", "is there a warranty on the cordless")
    picked = talk.press(asked, "Cordless drill")
    assert "Is there a warranty" in client.get(talk.press(picked, "Ask the seller").go_to).text


def test_a_question_over_several_cards_is_answered_for_each(talk):
    cards = talk("search bikes").cards
    said = talk("check it | place", "where is it?")
    assert (said.named, said.action["answered"]) == (cards, True)
    assert "Dutch city bicycle: Pickup is in Shoreline." in said.text


def test_the_one_card_that_answers_is_singled_out_and_the_others_stay_in_reach(talk):
    for sku, text in {"a": "New tyres.", "b": "Comes with a roof rack.", "c": "Runs."}.items():
        make_listing(f"Zephyr hatchback {sku.upper()}", description=text, sku=sku)
    cards = talk("search Zephyr hatchback").cards
    said = talk("check them", "which one comes with a roof rack?")
    assert (said.named, said.action["answered"]) == (["b"], True)
    assert talk("check them | price", "how much are they?").named == cards
    assert talk("buy it").named == ["b"]


def test_the_lowest_of_a_figure_is_found_among_the_cards(talk):
    for sku, text in {"a": "150,000miles.", "b": "98k miles, one owner.", "c": "Runs."}.items():
        make_listing(f"Zephyr hatchback {sku.upper()}", description=text, sku=sku)
    talk("search Zephyr hatchback")
    said = talk("check them | least mileage", "which has the lowest mileage?")
    assert (said.named, said.action["answered"]) == (["b"], True)
    assert "98k miles" in said.text
    assert "Not said for: Zephyr hatchback C." in said.text
    assert talk("buy it").named == ["b"]


def test_one_card_is_enough_to_be_the_newest(talk):
    make_listing("2015 Zephyr hatchback", description="70,000 miles.")
    talk("search Zephyr hatchback")
    said = talk("check them | most newest", "which is newest?")
    assert said.action["answered"] and "from 2015" in said.text


def test_a_listing_that_has_gone_says_so_and_offers_nothing(talk):
    talk("show drill")
    Listing.objects.filter(sku="drill").update(status="sold")
    said = talk("check it | price")
    assert "It is sold." in said.text
    assert said.buttons == []


def test_pickup_only_does_not_hide_what_the_seller_writes_of_delivery(talk):
    bed = make_listing("Zephyr bed", description="Solid pine. I'll deliver for free in town.")
    said = talk("check it | shipping", "can he bring it", viewing=bed.pk)
    assert "pickup only" in said.text and "I'll deliver for free in town." in said.text


def test_questions_that_went_unanswered_in_a_row_go_to_the_seller_together(talk):
    talk("check desk", "is there a warranty")
    assert "what you asked before" in talk("check it", "got the receipt").text
    assert talk("yes").go_to.endswith("Is+there+a+warranty%3F+Got+the+receipt%3F")
    talk("check it", "is there a warranty")
    talk("check sofa", "got the receipt")
    assert "warranty" not in talk("yes").go_to


def test_the_seller_can_be_asked_after_a_quote_too(talk):
    said = talk("check stroller", "is there a rain cover")
    assert said.action["answered"] and "rain+cover" in talk.press(said, "Ask the seller").go_to


def test_a_listing_says_when_it_was_posted(talk):
    kettle = make_listing("Kettle", published_at=datetime(2024, 3, 9, 12, tzinfo=UTC))
    assert "listed on 9 Mar 2024" in talk("check it | available", viewing=kettle.pk).text


def test_a_worry_on_a_listing_also_gets_its_sellers_record(talk):
    assert "reviews" not in talk("answer safety").text
    kettle = make_listing("Kettle")
    assert talk("answer safety", viewing=kettle.pk).text.endswith("with 0 reviews.")


def test_a_remark_for_the_seller_keeps_the_question_before_it(talk):
    talk("check desk", "can I see it on Saturday")
    assert talk("ask it | say I am free after 2").go_to.endswith("Saturday%3F+I+am+free+after+2")
