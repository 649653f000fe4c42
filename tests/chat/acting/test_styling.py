import re

import pytest

from market.content.models import Policy
from market.look import Look, get_look
from tests.market.samples import make_user


def test_one_message_is_one_step_to_undo_and_redo(talk):
    talk("larger")
    said = talk("dark\naccent Sky Blue\nhide footer")
    assert said.types == ["theme", "hide"]
    assert (said.action["mode"], said.action["accent"]) == ("dark", "skyblue")
    undone = talk.press(said, "Undo")
    assert get_look(talk.visitor) == Look(text_size=1)
    assert undone.text == (
        "I took that back. Now dark mode is off, the buttons are their usual colour and the "
        "footer is back."
    )
    assert "the buttons are sky blue" in talk.press(undone, "Redo").text
    assert talk("redo").text == "There is no change to redo."


def test_a_named_change_is_taken_back_and_later_ones_stay(talk):
    for command in ("logo Attic", "gradient navy | gold", "accent red"):
        talk(command)
    assert talk("undo gradient").text == "I took that back. Now the gradient is gone."
    assert "the logo says “Parley”" in talk("undo logo").text
    assert get_look(talk.visitor) == Look(accent="red")
    assert talk("undo size").text == "There is no change to the text size to undo."


@pytest.mark.parametrize(
    ("colour", "words"), [("mint", "mint"), ("#102a6b", "dark blue"), ("pale sage", "pale green")]
)
def test_a_colour_is_said_in_words(talk, colour, words):
    assert talk(f"background {colour}").text == f"Now the background is {words}."


def test_an_unknown_colour_changes_nothing(talk):
    said = talk("background zzyzx")
    assert (said.types, get_look(talk.visitor)) == (["none"], Look())
    assert "zzyzx" in said.text


def test_a_dark_background_is_the_dark_mode(talk):
    assert talk("background dark", "make the background dark").action["mode"] == "dark"


def test_a_restyle_that_cannot_be_done_is_told_what_can(talk):
    assert "reword the logo" in talk("none look").text
    assert get_look(talk.visitor) == Look()


@pytest.mark.parametrize(
    ("first", "subject"), [("search bike", "look"), ("show hose", "listing"), ("sell hat", "sale")]
)
def test_a_restyle_leaves_the_rest_of_the_screen(talk, first, subject):
    for command in (first, "dark", "undo", "redo"):
        talk(command)
    history = {"last": None, "earlier": None}
    before, *after = (turn.screen | history for turn in talk.visitor.turns.order_by("id"))
    assert after == [before | {"subject": subject}] * 3


def test_safety_has_a_text_that_the_operator_can_replace(talk, client):
    assert "deposit" in talk("answer safety").text
    Policy.objects.create(topic="safety", text="Meet at the library.")
    assert talk("answer safety").text == "Meet at the library."
    assert (
        "Meet at the library."
        in client.get("/help/").text.partition("<main")[2].partition("</main")[0]
    )


@pytest.mark.parametrize(("page", "url"), [("alerts", "/saved/alerts/"), ("favourites", "/saved/")])
def test_a_page_of_their_own_opens(talk, page, url):
    assert talk(f"open {page}").go_to == url


def test_the_panel_shows_chips_numbers_and_distances(talk, client):
    talk.visitor.user = make_user("sam")
    talk.visitor.save()
    client.force_login(talk.visitor.user)
    talk("search bike | near Seattle")
    panel = client.get("/help/").text.partition('id="chat-turns"')[2]
    assert re.findall("Remove: </span><bdi>(.*?)<", panel) == ["bike", "near Seattle, WA"]
    assert "Number </span>2" in panel
    assert re.search(r'card-distance">\d+\smi away', panel)


def test_more_goes_on_with_the_text_size(talk):
    talk("larger")
    assert talk("more").action["text_size"] == "larger"
    talk("search bike")
    assert talk("more").types == ["search"]


def test_undo_after_a_change_to_the_form_leaves_the_look(talk):
    talk("dark")
    talk("sell lamp")
    assert talk("undo").types == ["none"]
    assert get_look(talk.visitor).mode == "dark"


def test_a_shade_changes_the_colour_just_set_or_else_the_mode(talk):
    assert talk("background darker").action["mode"] == "dark"
    talk("background blue")
    assert talk("background lighter").text == "Now the background is a lighter blue."
    assert "Name a colour" in talk("accent darker").text
    talk("accent red")
    talk("background darker")
    assert get_look(talk.visitor) == Look("dark", background="#4c4cff", accent="#b20000")
    talk("gradient red | blue")
    assert talk("background darker").action["gradient"] == ["#b20000", "#0000b2"]


def test_what_was_just_hidden_can_be_brought_back(talk):
    talk("hide banner")
    assert talk("redo", "bring it back").text == "Now the banner is back."
