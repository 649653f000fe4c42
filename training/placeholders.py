"""Values for a row's placeholders, so that the model learns to copy and not to remember."""

import random
import string
from functools import cache
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent

_COLOURS = "black white red blue green grey brown silver pink yellow navy beige purple orange"
_PEOPLE = "Sam Alex Maria Jo Priya Tom Chen Dana Luis Kate Omar Nina Ben Yuki Rob Aisha"
_DAYS = "today tomorrow tonight Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_ONSETS = "b br c ch d dr f g gr h j k kl l m n p r s sh st t tr v w z"
_RIMES = "a e i o u an en on ar er or el al ix ex um ia ell ey ond"
_TOWN_ENDINGS = ("ville", "ton", "field", "bury", "burg", "ford", "ham", " Park", " Heights")
_SPELT = {10: "ten", 20: "twenty", 25: "twenty five", 30: "thirty", 40: "forty", 50: "fifty"}
_SPELT |= {60: "sixty", 80: "eighty", 100: "a hundred", 150: "one fifty", 200: "two hundred"}
_SPELT |= {250: "two fifty", 300: "three hundred", 500: "five hundred", 1000: "a grand"}


class Goods(NamedTuple):
    thing: str
    things: str
    price: int
    brands: list[str]
    models: list[str]
    sizes: list[str]
    materials: list[str]
    features: list[str]


@cache
def _goods() -> list[Goods]:
    rows = (line.split("\t") for line in _lines("goods.tsv"))
    return [
        Goods(one, many, int(price), *([w.strip() for w in cell.split(",")] for cell in lists))
        for one, many, price, *lists in rows
    ]


@cache
def _lines(name: str) -> list[str]:
    return (HERE / name).read_text(encoding="utf-8").splitlines()


def draw(chance: random.Random) -> dict[str, str]:
    """Also `asking`, the listing's price as the site writes it."""
    goods, other = chance.sample(_goods(), 2)
    values = {"thing": goods.thing, "things": goods.things}
    values |= {"other": other.thing, "others": other.things}
    lists = {
        "brand": [made_up_name(chance) if chance.random() < 0.2 else b for b in goods.brands],
        "size": goods.sizes,
        "material": goods.materials,
        "feature": goods.features,
        "colour": _COLOURS.split(),
        "town": [_town(chance), _town(chance)],
    }
    for name, options in lists.items():
        values[name], values[f"{name}2"] = chance.sample(options, 2)
    values |= {"name": _name(goods, chance), "name2": _name(other, chance)}
    values["title"] = _title(goods, values, chance)
    values["year"] = str(chance.randint(1995, 2024))
    values |= {"person": chance.choice(_PEOPLE.split()), "day": chance.choice(_DAYS.split())}
    sums = _rising_sums(goods.price, chance)
    style = chance.random()
    for name, amount in zip(("low", "mid", "high", "price"), sums, strict=True):
        values[name] = _typed_sum(
            amount, style if chance.random() < 0.7 else chance.random(), chance
        )
    return values | {"asking": f"${sums[-1]:,}"}


def made_up_name(chance: random.Random) -> str:
    parts = range(chance.choice((2, 2, 3)))
    name = "".join(chance.choice(_ONSETS.split()) + chance.choice(_RIMES.split()) for _ in parts)
    return name.capitalize()


def _town(chance: random.Random) -> str:
    roll = chance.random()
    if roll < 0.05:
        return str(chance.randint(10000, 99999))
    if roll < 0.15:  # Unlike a made-up maker, or nothing would tell "Kelmar rugs" from "York rugs".
        return made_up_name(chance) + chance.choice(_TOWN_ENDINGS)
    return chance.choice(_lines("towns.txt"))


def _model(goods: Goods, chance: random.Random) -> str:
    if chance.random() < 0.8:
        return chance.choice(goods.models)
    letters = "".join(chance.choices(string.ascii_uppercase, k=chance.randint(1, 3)))
    return f"{letters}{chance.choice(('', ' ', '-'))}{chance.randint(2, 2000)}"


def _name(goods: Goods, chance: random.Random) -> str:
    brand = made_up_name(chance) if chance.random() < 0.15 else chance.choice(goods.brands)
    before = chance.choice(goods.materials + goods.features + _COLOURS.split()[:6])
    model, thing = _model(goods, chance), goods.thing
    names = (thing, brand, f"{brand} {thing}", f"{before} {thing}", f"{brand} {model}", model)
    return chance.choices(names, (3, 1, 3, 3, 2, 1))[0]


def _title(goods: Goods, values: dict[str, str], chance: random.Random) -> str:
    parts = (
        (values[chance.choice(("colour", "material", "feature"))], 0.35),
        (values["brand"], 0.7),
        (_model(goods, chance), 0.35),
        (goods.thing, 1),
        (values["size"], 0.25),
    )
    title = " ".join(part for part, share in parts if chance.random() < share)
    return title[0].upper() + title[1:]


def _rising_sums(typical: int, chance: random.Random) -> list[int]:
    price = max(typical * chance.lognormvariate(0, 0.6), 8)
    step = next(s for s in (500, 100, 50, 25, 10, 5, 1) if s == 1 or s * 12 <= price)
    step = max(step // chance.choice((1, 1, 1, 2, 5)), 1)
    top = round(price / step)
    lower = sorted(chance.sample(range(max(top * 2 // 5, 1), top), 3))
    just_under = step >= 5 and chance.random() < 0.15
    return [*(count * step for count in lower), top * step - just_under]


def _typed_sum(amount: int, style: float, chance: random.Random) -> str:
    figure = f"{amount:,}" if chance.random() < 0.35 else str(amount)
    if amount >= 1000 and not amount % 100 and chance.random() < 0.2:
        figure = f"{amount / 1000:g}k"
    elif amount in _SPELT and chance.random() < 0.08:
        return _SPELT[amount] + chance.choice(("", "", " bucks", " dollars")) * (amount < 1000)
    elif chance.random() < 0.03:
        figure += chance.choice((".00", ".00", ".50"))
    if style < 0.44:
        return f"${figure}"
    if style < 0.88:
        return figure
    forms = ("{} dollars", "{} dollars", "{} bucks", "{}$", "{}$", "$ {}", "€{}", "£{}", "{} euros")
    return chance.choice(forms).format(figure)
