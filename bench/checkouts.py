"""The time to a reply here and in another checkout, such as a release, through HTTP in turns."""

import argparse
import json
from collections.abc import Iterator
from contextlib import chdir, closing, contextmanager
from pathlib import Path

from bench.store import UNLIMITED
from bench.turns import Row, take_turns, through_http, timings, unrepeated
from bench.visiting import listing_ids, warm_up
from chat.evaluation.cases import evenly_spread, read_cases
from chat.evaluation.scoring import Json
from e2e.site import MANAGE, Site, SiteError

LONG_WORDS = 20


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.checkouts", description=__doc__)
    parser.add_argument("other", type=Path, help="A checkout whose .venv is set up.")
    for flag, held in (
        ("--cases", "Cases as for chat_eval, and their store."),
        ("--buyers", f"Lines of `say` and `sku` ({LONG_WORDS} words or more count), and adverts."),
    ):
        parser.add_argument(flag, nargs=2, type=Path, metavar=("JSONL", "CSV"), help=held)
    parser.add_argument("--limit", type=int, help="Only this many of each, spread over the file.")
    options = parser.parse_args()
    if not (options.cases or options.buyers):
        parser.error("Give --cases, --buyers or both.")
    try:
        for files, read in ((options.cases, read_cases), (options.buyers, long_messages)):
            if files:
                cases = unrepeated(read(files[0]))
                cases = evenly_spread(cases, options.limit or len(cases))
                rows = compare(options.other.resolve(), files[1].resolve(), cases)
                print(f"{files[0].name}\n\n{timings(rows, judged=read is read_cases)}", flush=True)
    except (OSError, ValueError, SiteError) as error:
        parser.error(str(error))


def long_messages(path: Path) -> list[Json]:
    """They expect nothing: an API that ignores `viewing` can be timed on them, but not judged."""
    rows = map(json.loads, path.read_bytes().splitlines())
    return [
        {"say": row["say"], "viewing": row["sku"], "expect": {"not": []}}
        for row in rows
        if len(row["say"].split()) >= LONG_WORDS
    ]


def compare(other: Path, store: Path, cases: list[Json]) -> list[Row]:
    with _served(other, store) as there, _served(MANAGE.parent, store) as here:
        sites = {"The other checkout": there, "This checkout": here}
        for site in sites.values():
            warm_up(site)
        players = {name: through_http(site, listing_ids(site)) for name, site in sites.items()}
        return take_turns(players, cases)


@contextmanager
def _served(checkout: Path, store: Path) -> Iterator[Site]:
    with closing(Site(UNLIMITED | {"PYTHONPATH": ""}, demo=False)) as site:
        site.command = [checkout / ".venv/bin/python", checkout / "manage.py"]
        # A site starts its processes with `python -m`, which looks in the current folder first.
        with chdir(checkout):
            site.manage("import_listings", store, "--seller", "seller")
            site.start()
        yield site


if __name__ == "__main__":
    main()
