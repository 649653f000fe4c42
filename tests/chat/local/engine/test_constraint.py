import pytest
from hypothesis import given
from hypothesis import strategies as st

from chat.local.commands import parse, render
from chat.local.engine.constraint import Constraint
from chat.local.engine.drafts import draft
from chat.local.reading import to_actions
from market.core.text import controls_to_spaces

pieces = st.text(max_size=8) | st.sampled_from([" $40 ", " 2k", " €5 ", " 10 miles ", "|"])
messages = st.lists(pieces, max_size=5).map("".join).map(controls_to_spaces).filter(bool)


def accepts(text, message):
    constraint = Constraint(message, ("L7",))
    return constraint.complete(constraint.advance(constraint.start, text.encode()))


@pytest.mark.parametrize(
    ("text", "message", "allowed"),
    [
        (" search red kettle", "x", True),
        ("search", "x", True),
        (" search чайник", "купить чайник", True),
        (" search чайник", "x", False),
        (" buy L7", "x", True),
        (" buy L8", "x", False),
        (" buy", "x", False),
        (" logo Café", "logo: Café!", True),
        (" logo Caf", "logo: Café!", False),
        (" logo Cafe", "logo: Café!", False),
        (" logo 小店", "把名字改成小店吧", True),
        (" logo 👩", "logo 👩‍🍳", False),
        (" logo a | b", "logo a | b", True),
        (" gradient red", "red", False),
        (" hide sidebar", "sidebar", False),
        (" dark\n larger\n undo", "x", True),
        (" dark\n larger\n undo\n reset\n redo\n light", "x", False),
        (" search rug | max 1,200 | not wool | ships", "rug, no wool, to $1,200", True),
        (" search | max 120", "up to $1,200 or 1200", False),
        (" search rug | not silk", "rug, no wool", False),
        (" search rug | ships yes", "yes", False),
        (" search rug | at 5", "5", False),
        (" refine rug", "rug", False),
        (" offer | at 5", "5", False),
        (" offer a | b", "a | b", False),
        (" sell | price free | condition like new", "x", True),
        (" offer it | at free", "half, or 5", False),
        (" price it | at free", "give it away", True),
        (" dark\n none", "x", False),
    ],
)
def test_what_may_be_written(text, message, allowed):
    assert accepts(text, message) is allowed


@pytest.mark.parametrize(("message", "has_sum"), [("give em half", False), ("give em 5", True)])
def test_an_offer_names_no_sum_unless_the_message_has_one(message, has_sum):
    constraint = Constraint(message)
    assert constraint.advance(constraint.start, b" offer it | off ")
    assert bool(constraint.advance(constraint.start, b" offer it | at ")) is has_sum


def test_an_offer_of_nothing_leaves_the_sum_open():
    (offer,) = to_actions(parse("offer it | at free"), "can I have it for free", "USD")
    assert offer.amount is None


def test_forced_text_runs_to_the_next_real_choice():
    constraint = Constraint("x")
    assert constraint.forced(constraint.advance(constraint.start, b" hide cat")) == b"egories"
    assert constraint.forced(constraint.advance(constraint.start, b" dark")) == b""


@given(messages, st.randoms(use_true_random=False))
def test_every_walk_through_the_constraint_is_a_valid_reply(message, chance):
    constraint = Constraint(message, ("L7",))
    states, text = constraint.start, b""
    while True:
        following = [bytes([b]) for b in range(256) if constraint.advance(states, bytes([b]))]
        if constraint.complete(states) and (not following or chance.random() < 0.3):
            break
        text += chance.choice(following)
        states = constraint.advance(states, text[-1:])
        assert isinstance(draft(text.decode(errors="ignore"), message), str)
    commands = parse(text.decode())
    assert parse(render(commands)) == commands
    for action in to_actions(commands, message, "USD"):
        assert action.type != "text" or action.value in message


@pytest.mark.parametrize(
    "text",
    [
        "",
        "fly",
        "dark mode",
        "hide all",
        "buy",
        "undo\n" * 6,
        "search | max",
        "check it | price 5",
        "refine | sort up",
    ],
)
def test_parse_refuses_what_is_not_a_command(text):
    with pytest.raises(ValueError, match=r"command|take"):
        parse(text)
