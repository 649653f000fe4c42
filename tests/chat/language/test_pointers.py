import pytest
from hypothesis import given
from hypothesis import strategies as st

from chat.language.pointers import Pointer, read_pointer, with_it_for


@pytest.mark.parametrize(
    ("ref", "pointer"),
    [
        ("it", Pointer()),
        ("that one", Pointer()),
        ("number 3", Pointer(places=(2,), numbered=True)),
        ("#2", Pointer(places=(1,), numbered=True)),
        ("number one", Pointer(places=(0,), numbered=True)),
        ("Nike shoes in a 9.5", Pointer("Nike shoes in a 9.5")),
        ("the last two", Pointer(places=(-2, -1))),
        ("2nd rug", Pointer("rug", (1,))),
        ("second-hand rug", Pointer("rug")),
        ("the 9.5 pair", Pointer("9.5")),
        ("tank top", Pointer("tank top")),
        ("most expensive lamp", Pointer("lamp", price="price_desc")),
        ("less expensive one", Pointer(price="price_asc")),
        ("both", Pointer(group=True)),
        ("two person tent", Pointer("two person tent")),
    ],
)
def test_pointer(ref, pointer):
    assert read_pointer(ref) == pointer


@given(st.text())
def test_any_reference_points_within_a_screen_of_cards(ref):
    assert all(-4 <= place < 6 for place in read_pointer(ref).places)


@pytest.mark.parametrize(
    ("ref", "typed", "passed_on"),
    [
        ("second", "is the 2nd one new?", "is it new?"),
        ("number 2", "Does number 2 fold", "Does it fold"),
        ("#3", "how old is #3?", "how old is it?"),
        ("second bike", "is the second bike new?", "is it new?"),
        ("cheaper", "any rust on the cheaper one", "any rust on it"),
        ("first", "is the first gear ok on the first one", "is the first gear ok on it"),
        ("it", "are you the first owner?", "are you the first owner?"),
        ("oak desk", "is the oak desk heavy?", "is the oak desk heavy?"),
    ],
)
def test_a_place_among_the_cards_is_it_to_a_seller(ref, typed, passed_on):
    assert with_it_for(ref, typed) == passed_on
