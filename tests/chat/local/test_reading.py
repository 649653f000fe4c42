import pytest

from chat.actions import Theme
from chat.local.commands import Command, parse
from chat.local.reading import exact_phrase, to_actions


@pytest.mark.parametrize(
    ("span", "message", "phrase"),
    [
        ("Odds", 'call it "Odds, Ends!" please', "Odds, Ends!"),
        ("Shop", 'logo "Shop" and headline "My Shop"', "Shop"),
        ("Odds", "call it Odds (and ends)", "Odds (and ends)"),
        ("Odds", "call it Odds ☂", "Odds ☂"),
        ("Odds", "call it Odds, please", "Odds"),
        ("“Odds”", "call it “Odds”", "Odds"),
        ("Ann's", "call it 'Ann's shop'", "Ann's shop"),
        ("Ann's and Bo's", "let's call it Ann's and Bo's", "Ann's and Bo's"),
        ('The "Best" Shop', 'call it The "Best" Shop', 'The "Best" Shop'),
    ],
)
def test_quotation_marks_settle_a_phrase(span, message, phrase):
    assert exact_phrase(span, message) == phrase


def test_a_repeated_command_counts_once():
    assert len(to_actions([Command("undo"), Command("undo")], "undo")) == 1


@pytest.mark.parametrize("commands", ["dark\naccent orange", "background dark\naccent orange"])
def test_two_changes_to_the_look_make_one_theme(commands):
    actions = to_actions(parse(commands), "make the page dark with orange buttons")
    assert actions == (Theme(mode="dark", accent="orange"),)


@pytest.mark.parametrize(
    ("written", "message", "colours"),
    [
        ("blue | red", "fade from red to blue", "red blue"),
        ("red | blue", "Red to blue gradient", "red blue"),
        ("skyblue | pink", "a gradient from sky blue to pink", "skyblue pink"),
        ("darkred | blue | red", "from darkred through blue to red", "darkred blue red"),
        ("red | blue | red", "red, then blue, then red again", "red blue red"),
    ],
)
def test_a_gradient_runs_as_it_was_said(written, message, colours):
    (theme,) = to_actions(parse(f"gradient {written}"), message)
    assert theme.gradient == tuple(colours.split())
