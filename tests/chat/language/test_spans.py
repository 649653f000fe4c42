import pytest
from hypothesis import given
from hypothesis import strategies as st

from chat.language.spans import snap


@pytest.mark.parametrize(
    ("phrase", "message", "span"),
    [
        ("Odds & Ends", "call it Odds & Ends please", "Odds & Ends"),
        ("odds & ends", "call it ODDS & Ends please", "ODDS & Ends"),
        ("Odds & End", "call it Odds & Ends please", "Odds & Ends"),
        ("Bargain Barn", "logo: Bargainn Barn, thanks", "Bargainn Barn"),
        ('"Hi there!"', 'headline "Hi there!"', "Hi there!"),
        ('"a" or "b"', 'headline "a" or "b"', '"a" or "b"'),
        ("Big Sale", "logo Big  Sale", "Big  Sale"),
        ("二手好店", "把标志改成二手好店吧", "二手好店"),
        ("नमस्ते दुकान", "logo नमस्ते दुकान", "नमस्ते दुकान"),
        ("İstanbul pazar", "İİ logo İstanbul Pazar ok", "İstanbul Pazar"),
        ("art", "my shopping cartwheel", None),
        ("Bargain Barn", "think of a name", None),
        ("x", "", None),
    ],
)
def test_snap(phrase, message, span):
    assert snap(phrase, message) == span


@given(st.text(max_size=20), st.text(max_size=20), st.text(max_size=20))
def test_the_result_is_always_part_of_the_message(before, phrase, after):
    message = before + phrase[1:] + after
    span = snap(phrase, message)
    assert span is None or (span.strip() and span in message)
