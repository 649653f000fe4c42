import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chat.language.markers import neutralise, original_span, quoted
from market.core.text import controls_to_spaces

MARKERS = [
    "<|im_start|>", "<|eot_id|>", "<start_of_turn>", "<|turn>", "<turn|>", "</s>", "<<SYS>>",
    "[INST]", "[/INST]", "[SYSTEM_PROMPT]", "[gMASK]", "<｜User｜>", "<think>", "[|user|]",
]  # fmt: skip
TEXT = st.lists(st.sampled_from([*MARKERS, "<", "\\", '"', " "]) | st.text(max_size=3)).map("".join)


@pytest.mark.parametrize("marker", MARKERS)
def test_no_marker_survives(marker):
    assert marker not in neutralise(f"a{marker}<{marker}")
    assert marker not in quoted(f"a{marker}<{marker}")


def test_ordinary_text_is_left_alone():
    text = "I <3 lamps <$50 [used] -> a < b > c"
    assert neutralise(text) == text


@given(TEXT)
def test_quoting_loses_nothing(text):
    assert json.loads(quoted(text)) == controls_to_spaces(text)


@given(TEXT, TEXT, TEXT)
def test_a_span_maps_back_to_the_original(before, phrase, after):
    start = len(neutralise(f"{before} "))
    text = f"{before} {phrase} {after}"
    assert original_span(text, start, start + len(neutralise(phrase))) == phrase
