"""Putting a labelled message into a made-up store: a catalog, a context and the real hint."""

import random
import string
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import NamedTuple

from chat.language.words import keywords
from chat.local.commands import Command
from chat.local.prompt import Catalog, Line, context_line, matching_listings, user_message
from training.placeholders import draw
from training.rows import SUBJECTS, Row, fill
from training.variations import varied, with_clause, with_misspelt_thing

_SHARES = {
    "": 46,
    "listing": 22,
    "search": 16,
    "sale": 5,
    "look": 4,
    "comparison": 4,
    "own listing": 3,
    "choice": 2,
}
_SOLE_CARD_SHARES = {"listing": 0.2, "search": 0.25}
"""How often these contexts become a search that left one card, in which the labels of both hold."""
_PUFFS = ("{} for sale", "*** {} ***", "Like new {}", "{} - great condition!", "Beautiful {}")
_ADJECTIVES = ("Vintage", "Black", "Large", "Sony", "IKEA", "Folding", "Wooden", "Green", "Pro")
_CURRENCIES = ("$", "$", "$", "€", "£")


@cache
def _titles() -> list[tuple[str, Decimal, str]]:
    text = (Path(__file__).parent / "titles.tsv").read_text(encoding="utf-8")
    cells = (line.split("\t") for line in text.splitlines())
    return [(title, Decimal(price), category) for title, price, category in cells]


class Scene(NamedTuple):
    user_message: str
    message: str
    commands: list[Command]


def random_catalog(size: int, chance: random.Random) -> Catalog:
    picked = chance.sample(_titles(), size)
    ids = sorted(chance.sample(range(1, chance.choice((size + 2, 2 * size + 2, 400))), size))
    sign = chance.choice(_CURRENCIES)
    lines = (Line(n, t, p, f"{sign}{p}") for n, (t, p, _) in zip(ids, picked, strict=True))
    return Catalog(tuple(sorted({category for *_, category in picked})), tuple(lines))


def staged(row: Row, chance: random.Random, *, as_written: bool = False) -> Scene:
    """In one of the row's contexts, in a store that may or may not stock what it mentions."""
    values = draw(chance)
    if not as_written and row.label.startswith("search") and chance.random() < 0.1:
        values |= {name: with_misspelt_thing(values[name], chance) for name in ("thing", "things")}
    message, commands = row.filled(values)
    subject = _subject(row, commands, chance)
    if not as_written:
        while chance.random() < 0.27:
            message, commands = with_clause(message, commands, values, chance)
        message, commands = varied(message, commands, subject, values, chance)
    # What holds everywhere is not about the thing on the screen.
    seen = draw(chance) if set(row.subjects) == set(SUBJECTS.values()) else values
    text, price = _about(row, subject, seen, chance)
    context = context_line(subject, text, price) if subject else ""
    if chance.random() < _SOLE_CARD_SHARES.get(subject, 0) and _suits_both(subject, commands, row):
        if subject == "listing":
            context = f"{context_line('search', _words_for(text, chance))}\n{context}"
        else:
            text, price = _title_for(text, seen, chance), seen["asking"]
            context += f"\n{context_line('listing', text, price)}"
    stock = [*_mentioned(commands, chance), *([_line(text, chance)] if price else [])]
    stock += [_line(title, chance) for title, *_ in chance.sample(_titles(), 20)]
    limit = chance.choices((0, 1, 2, 3), (15, 80, 4, 1))[0]
    hint = matching_listings(message, stock, limit, fewest_words=chance.choices((1, 2), (1, 6))[0])
    return Scene(user_message(message, context, hint), message, commands)


def _subject(row: Row, commands: list[Command], chance: random.Random) -> str:
    subjects = row.subjects
    if len(subjects) > 1 and row.whole and _names_no_thing(commands):
        subjects = tuple(subject for subject in subjects if subject != "search")
    if len(set(subjects)) < len(subjects):
        return chance.choice(subjects)
    return chance.choices(subjects, [_SHARES[subject] for subject in subjects])[0]


def _names_no_thing(commands: list[Command]) -> bool:
    """After a search, a budget with no thing narrows it."""
    return any(command.verb == "search" and not command.heads for command in commands)


def _suits_both(subject: str, commands: list[Command], row: Row) -> bool:
    """Beside the one card, a bare sum is an offer, and what changes the search needs its words."""
    if subject == "search":
        return " " in row.message or not {"max", "around"} & dict(commands[0].roles).keys()
    return not (row.whole and _names_no_thing(commands)) and commands[0].verb != "refine"


def _words_for(title: str, chance: random.Random) -> str:
    """A search that finds this title."""
    words = [word for word in title.split() if keywords(word)] or [title]
    start = chance.randrange(max(len(words) - 1, 1))
    text = " ".join(words[start : start + chance.choice((2, 2, 3, 4))])
    return text.lower() if chance.random() < 0.8 else text


def _title_for(search: str, values: dict[str, str], chance: random.Random) -> str:
    """A title that this search finds."""
    thing, *others = search.split(", ")
    wanted = [each.partition(" or ")[0] for each in others if not each.startswith("not ")]
    before = chance.choice(("", chance.choice(_ADJECTIVES), values["brand"], values["year"]))
    after = chance.choices(("", values["size"], values["colour"]), (4, 1, 1))[0]
    title = " ".join(filter(None, (before, *wanted, thing, after))) if thing else values["title"]
    return string.capwords(title) if chance.random() < 0.3 else title[0].upper() + title[1:]


def _about(
    row: Row, subject: str, values: dict[str, str], chance: random.Random
) -> tuple[str, str]:
    """The context's text, and its price if it is a listing."""
    is_listing = subject in ("listing", "own listing")
    if row.about is not None:
        text = fill(row.about.replace("{price}", "{asking}"), values)
        title, _, price = text.rpartition(" ")
        if not is_listing:
            return text, ""
        return (title, price) if price[:1] in _CURRENCIES else (text, values["asking"])
    if is_listing:
        title = values["title"]
        if "{thing" not in row.message and chance.random() < 0.3:
            title = chance.choice(_titles())[0]
        styles = (title, title.upper(), title.title(), chance.choice(_PUFFS).format(title))
        sign = chance.choices("$€£", (12, 1, 1))[0]
        return chance.choices(styles, (60, 6, 20, 14))[0], values["asking"].replace("$", sign)
    if subject == "search":
        return _search(row, values, chance), ""
    return (values[chance.choice(("thing", "title"))] if subject == "sale" else ""), ""


def _search(row: Row, values: dict[str, str], chance: random.Random) -> str:
    """With no word of a sort that the message might replace."""
    thing = values[chance.choice(("thing", "things"))]
    if row.label.startswith("refine") and "with" in row.label:
        return thing
    word = values[chance.choice(("brand", "brand", "feature", "colour", "material"))]
    if word in fill(row.message, values):
        return thing
    forms = (thing, f"{word} {thing}", f"{thing}, {word}", f"{thing}, not {word}", values["name"])
    text = chance.choices(forms, (55, 22, 7, 4, 12))[0]
    return text.lower() if chance.random() < 0.6 else text


def _mentioned(commands: list[Command], chance: random.Random) -> list[Line]:
    """Titles like the things that the message names. A stocked thing says little about the verb."""
    names = [
        name
        for command in commands
        for part, name in command.parts()
        if part.field in ("refs", "query", "title") and name not in part.choices
        if chance.random() < (0.7 if part.takes == "listing" else 0.4)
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
