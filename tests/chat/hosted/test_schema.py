import json
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chat.actions import Checkout, Nothing, Offer, Theme, Undo
from chat.hosted.instructions import EXAMPLES
from chat.hosted.schema import FIELDS, KINDS, SCHEMA, UNSET, parse_reply


def reply(*actions, remark=""):
    return parse_reply(json.dumps({"actions": actions, "remark": remark}))


def test_the_schema_is_strict_and_covers_the_vocabulary():
    for part in (SCHEMA, SCHEMA["properties"]["actions"]["items"]):
        assert part["required"] == list(part["properties"])
        assert part["additionalProperties"] is False
    vocabulary = {name for kind in KINDS.values() for name in kind.model_fields}
    set_by_code = {"url", "listings", "answered", "foreign", "category", "fields", "unstated"}
    assert set(FIELDS) == vocabulary - set_by_code
    assert sum("anyOf" in field for field in FIELDS.values()) <= 16  # Anthropic's limit.


@pytest.mark.parametrize("actions", [actions for _, actions, _ in EXAMPLES])
def test_the_examples_read_the_same_with_and_without_nulls(actions):
    parsed = reply(*actions)
    assert [action.type for action in parsed.actions] == [action["type"] for action in actions]
    assert reply(*(dict.fromkeys(FIELDS) | action for action in actions)) == parsed
    blanks = {"string": "", "array": [], "boolean": False}
    unused = {n: UNSET if "enum" in f else blanks.get(f.get("type")) for n, f in FIELDS.items()}
    assert reply(*(unused | action for action in actions)) == parsed


def test_urls_ids_and_other_actions_fields_are_ignored():
    given = {"type": "checkout", "refs": "L3", "url": "/admin/", "listings": [7], "price": 1}
    assert reply(given).actions == (Checkout(refs=("L3",)),)


@pytest.mark.parametrize(("given", "read"), [(19.99, "19.99"), ("12.5", "12.50"), (1 / 3, "0.33")])
def test_money_is_exact_cents(given, read):
    assert reply({"type": "offer", "amount": given}).actions == (Offer(amount=Decimal(read)),)


def test_a_code_fence_or_a_sentence_around_the_object_is_allowed():
    text = 'Sure:\n```json\n{"actions": [{"type": "undo"}]}\n```'
    assert parse_reply(text).actions == (Undo(),)


def test_none_stands_alone_and_repeats_count_once():
    assert reply().actions == (Nothing(),)
    assert reply({"type": "none"}, {"type": "undo"}, {"type": "undo"}).actions == (Undo(),)


def test_themes_are_joined():
    parsed = reply({"type": "theme", "mode": "dark"}, {"type": "theme", "accent": "red"})
    assert parsed.actions == (Theme(mode="dark", accent="red"),)


def test_a_flood_of_actions_is_cut_short():
    assert len(reply(*({"type": "search", "query": str(n)} for n in range(50))).actions) == 6


@pytest.mark.parametrize(
    "action",
    [
        '"undo"',
        '{"type": "delete"}',
        '{"type": "hide"}',
        '{"type": "open", "page": "admin"}',
        '{"type": "text", "slot": "logo", "value": " "}',
        '{"type": "show", "refs": [{"id": 3}]}',
        f'{{"type": "search", "query": "{"x" * 501}"}}',
        *(
            f'{{"type": "offer", "amount": {amount}}}'
            for amount in ("-1", "NaN", "1e999", "1e" + "9" * 30, "9" * 5000, "true", '"lots"')
        ),
        "[" * 100_000,
    ],
    ids=lambda action: action[:50],
)
def test_what_is_not_an_action_is_refused(action):
    with pytest.raises(ValueError, match="the reply"):
        parse_reply(f'{{"actions": [{action}]}}')


VALUES = st.none() | st.integers() | st.floats() | st.text(st.characters())


@given(
    st.sampled_from(list(KINDS)),
    st.dictionaries(st.sampled_from(list(FIELDS)), VALUES | st.lists(VALUES, max_size=2)),
)
def test_any_fields_give_a_storable_action_or_a_value_error(kind, fields):
    try:
        (action,) = reply(fields | {"type": kind}).actions
    except ValueError:
        return
    assert action.type == kind
    assert "\0" not in "".join(value for _, value in action if isinstance(value, str))
    assert action.model_dump_json().encode()
