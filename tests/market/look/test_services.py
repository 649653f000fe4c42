import pytest

from market.accounts.models import Visitor
from market.look import (
    Look,
    LookError,
    change_look,
    get_look,
    merge_looks,
    redo_look,
    reset_look,
    undo_look,
)
from market.look.services import MAX_UNDO_STEPS

pytestmark = pytest.mark.django_db


@pytest.fixture
def visitor():
    return Visitor.objects.create()


def stored(visitor):
    return get_look(Visitor.objects.get(pk=visitor.pk))


def test_a_look_is_kept_and_is_one_visitors_alone(visitor):
    other = Visitor.objects.create()
    phrase = "  Zoë's <b>“Shop”</b> 店 👩‍👧 "
    assert change_look(visitor=visitor, accent="Sky Blue", texts={"logo": phrase}, hide=["footer"])
    assert stored(visitor) == Look(accent="skyblue", texts={"logo": phrase}, hidden={"footer"})
    assert stored(other) == get_look(None) == Look()


def test_no_change_is_no_step(visitor):
    assert not change_look(visitor=visitor, unhide=["banner"], texts={"logo": "Parley"})
    assert not reset_look(visitor=visitor)
    assert not undo_look(visitor=visitor)


def test_background_and_gradient_replace_each_other(visitor):
    change_look(visitor=visitor, background="red")
    change_look(visitor=visitor, gradient=["pink", "blue"])
    assert stored(visitor) == Look(gradient=("pink", "blue"))
    change_look(visitor=visitor, background="red")
    assert stored(visitor) == Look(background="red")


def test_a_gradient_of_one_colour_fades(visitor):
    change_look(visitor=visitor, gradient=["navy"])
    assert stored(visitor).gradient == ("navy", "#000033")


@pytest.mark.parametrize(("background", "kept"), [("pink", None), ("navy", "navy")])
def test_a_mode_clears_only_a_background_that_contradicts_it(visitor, background, kept):
    change_look(visitor=visitor, background=background)
    change_look(visitor=visitor, mode="dark")
    assert stored(visitor) == Look(mode="dark", background=kept)


def test_changes_in_one_step_stand_together_and_are_undone_together(visitor):
    change_look(visitor=visitor, background="pink")
    change_look(visitor=visitor, mode="dark", same_step=True)
    assert stored(visitor) == Look(mode="dark", background="pink")
    assert undo_look(visitor=visitor)
    assert stored(visitor) == Look()


def test_a_reset_can_be_undone(visitor):
    change_look(visitor=visitor, mode="dark")
    assert reset_look(visitor=visitor)
    assert stored(visitor) == Look()
    undo_look(visitor=visitor)
    assert stored(visitor).mode == "dark"


def test_history_and_text_size_are_bounded(visitor):
    assert sum(change_look(visitor=visitor, text_size="larger") for _ in range(9)) == 4
    for number in range(30):
        change_look(visitor=visitor, texts={"logo": str(number)})
    assert sum(undo_look(visitor=visitor) for _ in range(30)) == MAX_UNDO_STEPS


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"background": "banana"}, "banana"),
        ({"gradient": ["red"] * 8}, "up to 7"),
        ({"texts": {"logo": "x" * 81}}, "up to 80"),
        ({"texts": {"logo": " "}}, "should say"),
        ({"texts": {"logo": "a\0b"}}, "cannot show"),
        ({"texts": {"logo": "a\ud800"}}, "cannot show"),
        ({"texts": {"price": "1"}}, "reword"),
        ({"hide": ["chat"]}, "can hide"),
        ({"text_size": "huge"}, "larger or smaller"),
    ],
)
def test_a_refused_change_names_its_cause_and_changes_nothing(visitor, change, cause):
    with pytest.raises(LookError, match=cause):
        change_look(visitor=visitor, mode="dark", **change)
    assert stored(visitor) == Look()


def test_two_tabs_lose_nothing(visitor):
    second_tab = Visitor.objects.get(pk=visitor.pk)
    change_look(visitor=visitor, mode="dark")
    change_look(visitor=second_tab, accent="red")
    assert stored(visitor) == Look(mode="dark", accent="red")


def test_merging_lays_the_newer_choices_over_the_accounts(visitor):
    account = Visitor.objects.create()
    change_look(visitor=account, background="red", accent="teal", texts={"logo": "Mine"})
    change_look(visitor=visitor, gradient=["pink", "blue"], texts={"tagline": "Hi"})
    merge_looks(source=visitor, target=account)
    assert stored(account) == Look(
        gradient=("pink", "blue"), accent="teal", texts={"logo": "Mine", "tagline": "Hi"}
    )
    undo_look(visitor=account)
    assert stored(account).background == "red"


def test_undoing_a_part_goes_further_back_each_time_and_can_be_redone(visitor):
    for change in ({"texts": {"logo": "A"}}, {"texts": {"logo": "B"}}, {"mode": "dark"}):
        change_look(visitor=visitor, **change)
    seen = []
    while undo_look(visitor=visitor, part="logo"):
        seen.append(stored(visitor))
    assert seen == [Look(mode="dark", texts={"logo": "A"}), Look(mode="dark")]
    assert redo_look(visitor=visitor)
    assert stored(visitor) == seen[0]
    change_look(visitor=visitor, accent="red")
    assert not redo_look(visitor=visitor)


def test_taking_the_gradient_off_brings_back_no_earlier_gradient(visitor):
    change_look(visitor=visitor, background="teal")
    assert not undo_look(visitor=visitor, part="gradient")
    change_look(visitor=visitor, gradient=["red", "blue"])
    change_look(visitor=visitor, gradient=["gold", "navy"])
    assert undo_look(visitor=visitor, part="gradient")
    assert stored(visitor) == Look(background="teal")


def test_a_part_older_than_the_history_goes_back_to_the_default():
    visitor = Visitor.objects.create(look={"accent": "red", "mode": "dark"})
    assert undo_look(visitor=visitor, part="accent")
    assert stored(visitor) == Look(mode="dark")
