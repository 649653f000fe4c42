"""How many people's adverts give exactly one draft, with the right price and their whole text."""

import argparse
import csv
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from bench.figures import table
from bench.store import empty_store

PASTES = {
    "Each alone": (1, "", True),
    "25 at a time, between empty lines": (25, "\n\n", True),
    "25 at a time, between lines of dashes": (25, "\n-----\n", True),
    "First lines only, as a list of 25": (25, "\n", False),
}
"""How many go into one paste, what stands between them, and whether they have their bodies."""


@dataclass(frozen=True)
class Advert:
    text: str
    price: Decimal


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.pile.adverts", description=__doc__)
    parser.add_argument("file", type=Path, help="CSV with title, price and description.")
    parser.add_argument("--wrong", action="store_true", help="Print the tuning half's mistakes.")
    options = parser.parse_args()
    try:
        adverts = _read(options.file)
    except (OSError, ValueError, KeyError, ArithmeticError) as error:
        parser.error(f"{options.file} is no file of adverts: {error!r}")
    halves = adverts[::2], adverts[1::2]
    with empty_store():
        rows = []
        for name, paste in PASTES.items():
            wrong = [list(_wrong(half, *paste)) for half in halves]
            scores = zip(halves, wrong, strict=True)
            rows.append([name, *(f"{len(h) - len(w)} of {len(h)}" for h, w in scores)])
            for advert in wrong[0] if options.wrong else ():
                print(f"{name}: {advert.text!r}")
    print(table(("Pasted", "Odd rows (tuning)", "Even rows (held back)"), rows))


def _read(path: Path) -> list[Advert]:
    with path.open(encoding="utf-8", newline="") as file:
        return [
            Advert(f"{row['title']} - ${row['price']}\n{row['description']}", Decimal(row["price"]))
            for row in csv.DictReader(file)
        ]


def _wrong(adverts: list[Advert], size: int, joint: str, whole: bool) -> Iterator[Advert]:
    """An advert is right when one draft has its price, and all of its words and no others."""
    from chat.language.words import words
    from chat.pile.parsing.splitting import split_pile

    if not whole:
        adverts = [Advert(advert.text.partition("\n")[0], advert.price) for advert in adverts]
    for start in range(0, len(adverts), size):
        batch = adverts[start : start + size]
        pieces = split_pile(joint.join(advert.text for advert in batch))
        drafts = [(words(piece.text), piece.price) for piece in pieces if piece.is_item]
        yield from (advert for advert in batch if (words(advert.text), advert.price) not in drafts)


if __name__ == "__main__":
    main()
