from hypothesis import given
from hypothesis import strategies as st

from chat.language.corrections import corrected_clause

WORDS = st.sampled_from(["oak", "lid", "and", "1,200", "2.5", "$&", "a,", "b.", "\n", "é"])


def test_the_very_words_come_before_a_near_spelling():
    assert corrected_clause("New chain. One chair, worn", "chair", "") == ("One chair, ", "")


@given(st.lists(WORDS, max_size=12).map(" ".join), st.sampled_from(["", "pine"]))
def test_a_correction_touches_one_line_that_holds_the_words(text, right):
    correction = corrected_clause(text, "oak", right)
    assert bool(correction) == ("oak" in text)
    if correction:
        old, new = correction
        assert old in text and "\n" not in old
        assert new.count("oak") < old.count("oak") and right in new
