"""Putting a labelled message into a made-up store: a catalog, a look and the real hint."""

import random
from decimal import Decimal
from functools import cache
from pathlib import Path

from chat.language.words import keywords
from chat.local.commands import POINTERS, SLOTS, VERBS, Command
from chat.local.prompt import Catalog, Line, matching_listings, user_message
from training.rows import Row, read_rows

_LOOKS = (
    ("dark", "light"), ("background", "gradient"), ("accent",), ("larger", "smaller"),
    ("logo",), ("headline",), ("tagline",),
    ("no banner", "no categories", "no photos", "no footer"),
)  # fmt: skip
_ADJECTIVES = ("Vintage", "Black", "Large", "Sony", "IKEA", "Folding", "Wooden", "Green", "Pro")
_CURRENCIES = ("$", "$", "$", "€", "£")


@cache
def _titles() -> list[tuple[str, Decimal, str]]:
    text = (Path(__file__).parent / "titles.tsv").read_text(encoding="utf-8")
    cells = (line.split("\t") for line in text.splitlines())
    return [(title, Decimal(price), category) for title, price, category in cells]


def random_catalog(size: int, chance: random.Random) -> Catalog:
    picked = chance.sample(_titles(), size)
    ids = sorted(chance.sample(range(1, chance.choice((size + 2, 2 * size + 2, 400))), size))
    sign = chance.choice(_CURRENCIES)
    lines = (Line(n, t, p, f"{sign}{p}") for n, (t, p, _) in zip(ids, picked, strict=True))
    return Catalog(tuple(sorted({category for *_, category in picked})), tuple(lines))


def staged(row: Row, catalog: Catalog, chance: random.Random) -> str:
    """The user message for this row, in a store that may or may not stock what it mentions."""
    stock = [*catalog.lines, *_mentioned(row, chance)]
    # Listings beyond the prompt's budget reach the model through the hint alone.
    stock += [_line(title, chance) for title, *_ in chance.sample(_titles(), 30)]
    limit = chance.choices((0, 1, 2, 3), (12, 80, 6, 2))[0]
    hint = matching_listings(row.message, stock, limit, fewest_words=1)
    changed = chance.sample(_LOOKS, chance.choice((1, 1, 2, 3))) if chance.random() < 0.15 else []
    overrides = [chance.choice(group) for group in _LOOKS if group in changed]
    return user_message(row.message, overrides, hint)


def varied(row: Row, chance: random.Random) -> Row:
    """The same request with the small differences of typing that must not change its reading."""
    if phrase := _phrase(row):
        return _with_another_phrase(row, phrase, chance) if chance.random() < 0.4 else row
    message, commands, roll = row.message, row.commands, chance.random()
    if roll < 0.1:
        message = message.lower()
        commands = tuple(Command(v, tuple(a.lower() for a in args)) for v, args in commands)
    elif roll < 0.2:
        message = message[0].upper() + message[1:]
    elif roll < 0.3:
        message = message.rstrip("?.!") or message
    copied = (a for c in commands if VERBS[c.verb].span for a in c.arguments if a in row.message)
    return Row(message, commands) if all(span in message for span in copied) else row


def _phrase(row: Row) -> str:
    return next((arguments[0] for verb, arguments in row.commands if verb in SLOTS), "")


@cache
def _phrases() -> list[str]:
    rows = (row for row in read_rows() if not (row.held_out or row.near_border))
    return [phrase for row in rows if (phrase := _phrase(row))]


def _with_another_phrase(row: Row, phrase: str, chance: random.Random) -> Row:
    """A phrase is copied, not understood, so any other may stand in its place."""
    if row.message.count(phrase) != 1:
        return row
    other = chance.choice(_phrases())
    commands = (Command(c.verb, (other,)) if c.arguments == (phrase,) else c for c in row.commands)
    return Row(row.message.replace(phrase, other), tuple(commands))


def _mentioned(row: Row, chance: random.Random) -> list[Line]:
    """Titles like the things that the message names. A stocked thing says little about the verb."""
    names = [
        name
        for verb, arguments in row.commands
        for name in arguments
        if (VERBS[verb].listing or VERBS[verb].words or verb == "sell") and name not in POINTERS
        if chance.random() < (0.7 if VERBS[verb].listing else 0.4)
    ]
    titles = []
    for name in names:
        kept = " ".join([word for word in name.split() if keywords(word)][-3:])
        title = f"{chance.choice(_ADJECTIVES)} {kept}" if chance.random() < 0.6 else kept
        titles.append(title[:1].upper() + title[1:])
    return [_line(title, chance) for title in titles]


def _line(title: str, chance: random.Random) -> Line:
    number = chance.randint(1, chance.choice((9, 40, 40, 400)))
    return Line(number, title, Decimal(chance.randint(5, 400)), "")
