"""The right answers for a pile.

In its file, `=> Name [words it may also have] = price` follows the line where an item begins.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from chat.language.words import words

_LABEL = re.compile(r" => (.+?) = (\w+)")


@dataclass(frozen=True)
class Label:
    name: str
    price: Decimal | None

    def is_in(self, text: str) -> bool:
        return set(words(re.sub(r"\[.*?\]", " ", self.name))) <= set(words(text))

    def fits(self, title: str) -> bool:
        return self.is_in(title) and set(words(title)) <= set(words(self.name))


def read_pile(path: Path) -> tuple[str, list[Label]]:
    text = path.read_text(encoding="utf-8")
    labels = [Label(n, None if p == "none" else Decimal(p)) for n, p in _LABEL.findall(text)]
    return _LABEL.sub("", text), labels


def by_item(labels: Sequence[Label], texts: Sequence[str]) -> dict[int, Label]:
    """Each goes to the first free item that holds its words, so a wrong cut costs one item."""
    found: dict[int, Label] = {}
    for label in labels:
        holding = (n for n, text in enumerate(texts) if n not in found and label.is_in(text))
        if (number := next(holding, None)) is not None:
            found[number] = label
    return found
