import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chat.local.commands import VERBS, Command, parse, render
from chat.local.remote.grammar import GRAMMAR

RULES = dict(line.split(" ::= ") for line in GRAMMAR.splitlines())


def as_regex(rule):
    """No rule is recursive, so the grammar is a regular expression."""

    def piece(match):
        if match["literal"]:
            return f"(?:{match['literal'].replace('|', '[|]')})"
        return as_regex(match["name"]) if match["name"] else match[0].strip()

    pieces = r'"(?P<literal>[^"]+)"|\[[^]]+\]|(?P<name>[a-z]+)| '
    return f"(?:{re.sub(pieces, piece, RULES[rule])})"


LANGUAGE = re.compile(as_regex("root"))


@pytest.mark.parametrize("name", VERBS)
def test_it_allows_each_verb_its_heads_and_roles(name):
    def value(part):
        return next(iter(part.choices), "oak desk" if part.takes else "")

    verb = VERBS[name]
    roles = tuple((role, value(part)) for role, part in verb.roles.items())
    for count in range(verb.fewest, verb.most + 1) if verb.head else [0]:
        line = render([Command(name, tuple(value(verb.head) for _ in range(count)), roles[:8])])
        assert LANGUAGE.fullmatch(line)
        assert LANGUAGE.fullmatch(f"{line.strip()}\n{line}")
    assert bool(LANGUAGE.fullmatch(name)) == (not verb.head or verb.fewest == 0)


@given(st.from_regex(LANGUAGE, fullmatch=True, alphabet="abcdefghijklmnopqrstuvwxyz |\n"))
def test_whatever_it_allows_is_commands(text):
    assert parse(text)
