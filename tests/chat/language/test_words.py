import pytest

from chat.language.words import capitalised


@pytest.mark.parametrize(
    ("typed", "shown"),
    [("oak desk, IKEA", "Oak desk, IKEA"), ("iPhone", "iPhone"), ("macOS disc", "macOS disc")],
)
def test_a_first_word_with_capitals_of_its_own_keeps_them(typed, shown):
    assert capitalised(typed) == shown
