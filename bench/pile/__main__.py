"""A pasted pile as lean jobs and as one growing conversation."""

import argparse
from pathlib import Path

from bench.pile.labels import read_pile
from bench.store import shared_site

PILE = Path(__file__).with_name("pile.txt")


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.pile", description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=PILE, help="Labelled as pile.txt is.")
    try:
        text, labels = read_pile(parser.parse_args().file)
    except (OSError, UnicodeError) as error:
        parser.error(str(error))
    with shared_site() as site:
        from bench.pile.run import run

        print(*run(site, text, labels), sep="\n")


if __name__ == "__main__":
    main()
