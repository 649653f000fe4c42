"""Things to sell. A made-up brand tells one run's goods from all others in the store.

`python -m e2e.support.goods N` prints N of them as a CSV file, to pile up in a staging store.
"""

import csv
import io
import random
import sys

from PIL import Image
from pillow_heif import register_heif_opener

register_heif_opener()

STOCK = {
    "kettle": (25, "Stainless steel. Holds 1.7 litres."),
    "telescope": (180, "Comes with a tripod and two eyepieces."),
    "snowboard": (120, "Waxed last winter."),
    "sewing machine": (75, "Twelve stitches and a foot pedal."),
    "wool rug": (60, "Hand woven, red and cream."),
    "silk rug": (240, "Never walked on."),
}

_random = random.Random()


def start_brands(*seed):
    """The same seed gives the same brands."""
    _random.seed(repr(seed))


def brand():
    """One of 17 million words that read like a maker's name, such as Velmorin."""
    syllables = (_random.choice("bdfgklmnprstvz") + _random.choice("aeiou") for _ in range(3))
    first, second, third = syllables
    link, ending = _random.choice("lmnrs"), _random.choice("dklmnprtvx")
    return f"{first}{link}{second}{third}{ending}".capitalize()


def photo(colour, format="JPEG"):
    file = io.BytesIO()
    Image.new("RGB", (800, 600), colour).save(file, format)
    return file.getvalue()


def write_pile(count, file):
    start_brands("pile", count)
    rows = csv.writer(file)
    rows.writerow(["title", "price", "description"])
    for _ in range(count):
        thing = _random.choice(list(STOCK))
        rows.writerow([f"{brand()} {thing}", *STOCK[thing]])


if __name__ == "__main__":
    write_pile(int(sys.argv[1]), sys.stdout)
