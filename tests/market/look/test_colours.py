import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from market.look.colours import CSS_NAMES, OTHER_NAMES, SHADES, resolve_colour
from market.look.contrast import luminance, to_rgb


@pytest.mark.parametrize(
    ("words", "colour"),
    [
        ("Light Blue", "lightblue"),
        ("grey", "grey"),
        ("navy blue", "navy"),
        ("midnight blue", "midnightblue"),
        ("a nice teal colour", "teal"),
        ("#ABC", "#aabbcc"),
        ("ff8800", "#ff8800"),
        ("rgb(1, 2, 255)", "#0102ff"),
        ("purpel", "purple"),
        ("ligth blu", "lightblue"),
        ("pale green", "palegreen"),
        ("deep red", "darkred"),
        ("bright pink", "hotpink"),
        ("reddish", "red"),
        ("yellowish green", "green"),
        ("cream", "#fffdd0"),
        ("off-white", "#faf9f6"),
    ],
)
def test_reads_peoples_words(words, colour):
    assert resolve_colour(words) == colour


@pytest.mark.parametrize(
    "words",
    ["", "dark", "banana", "bold", "back", "#12", "rgb(0,0,256)", "red;}*{color:red", "x" * 999],
)
def test_refuses_what_is_no_colour(words):
    assert resolve_colour(words) is None


def test_every_css_name_is_itself():
    assert {resolve_colour(name) for name in CSS_NAMES} == CSS_NAMES


def test_a_shade_without_a_css_name_is_mixed():
    dark, plain, pale = (
        luminance(to_rgb(resolve_colour(f"{shade} teal"))) for shade in ("dark", "", "pale")
    )
    assert dark < plain < pale


@given(st.text() | st.lists(st.sampled_from([*SHADES, *OTHER_NAMES, "red"])).map(" ".join))
def test_gives_only_a_name_or_hex(words):
    colour = resolve_colour(words)
    assert colour is None or colour in CSS_NAMES or re.fullmatch("#[0-9a-f]{6}", colour)
