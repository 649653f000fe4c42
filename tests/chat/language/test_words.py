import pytest
from hypothesis import given
from hypothesis import strategies as st

from chat.language.words import capitalised, with_ors


@pytest.mark.parametrize(
    ("typed", "shown"),
    [("oak desk, IKEA", "Oak desk, IKEA"), ("iPhone", "iPhone"), ("macOS disc", "macOS disc")],
)
def test_a_first_word_with_capitals_of_its_own_keeps_them(typed, shown):
    assert capitalised(typed) == shown


OPTIONS = st.from_regex(r"[A-Z][a-z]{1,6}", fullmatch=True).filter(lambda word: word != "Or")


@given(st.lists(OPTIONS, min_size=1, max_size=5), st.sampled_from([",", ", ", ", or ", "/", " / "]))
def test_a_list_holds_the_same_alternatives_however_it_is_separated(options, separator):
    assert with_ors(separator.join(options)) == " or ".join(options)


@given(st.integers(0, 10**9), st.sampled_from(["{:,} W", "{}/4 size", "{} with a/c"]))
def test_a_figure_or_an_abbreviation_is_no_list(number, layout):
    assert with_ors(layout.format(number)) == layout.format(number)
