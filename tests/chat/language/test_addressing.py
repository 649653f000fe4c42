import pytest
from hypothesis import given
from hypothesis import strategies as st

from chat.language.addressing import FRAMES, to_the_seller


@pytest.mark.parametrize(
    ("frame", "span", "sentence"),
    [
        ("if", "it has a bell", "Could you tell me whether it has a bell?"),
        ("what", "why he’s selling", "Could you tell me why you are selling?"),
        ("what", "why hes selling his bike", "Could you tell me why you are selling your bike?"),
        ("if", "they can post it", "Could you tell me whether you can post it?"),
        ("if", "they run small", "Could you tell me whether they run small?"),
        ("if", "he smokes", "Could you tell me whether you smoke?"),
        ("if", "she still has the box?", "Could you tell me whether you still have the box?"),
        ("to", "hold it until Friday", "Could you hold it until Friday?"),
        ("for", "more photos", "Could I have more photos?"),
        ("about", "the brakes", "Could you tell me more about the brakes?"),
        ("say", "i'm keen", "I'm keen"),
        ("say", "is he house-trained?", "Is he house-trained?"),
    ],
)
def test_a_span_is_worded_for_the_seller(frame, span, sentence):
    assert to_the_seller(frame, span) == sentence


@given(st.sampled_from(list(FRAMES)), st.lists(st.sampled_from(["he", "{}", "\\1", "is", "x?"])))
def test_any_span_stays_text_in_a_draft(frame, said):
    assert to_the_seller(frame, " ".join([*said, "{0}"])).count("{") == said.count("{}") + 1
