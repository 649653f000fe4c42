"""How near the similar listings' median comes to what each advert really asks."""

import argparse
import io
from pathlib import Path
from statistics import median

from django.core.management import call_command

from bench.figures import table
from bench.questions import share
from bench.store import empty_store

COLUMNS = ("Adverts", "Has similar ones", "Within a factor of 2", "Off by more than 5")


def figures(adverts: Path) -> list[list[str]]:
    from market.listings.models import Listing
    from market.search import embed_pending, embedder
    from market.selling.suggestions import suggestions_for

    call_command("import_listings", adverts, seller="shop", stdout=io.StringIO())
    embedder.fetch()
    while embed_pending():
        pass
    listings, rows = list(Listing.objects.filter(price__gt=0).order_by("pk")), []
    for name, half in {"Odd rows": listings[::2], "Even rows": listings[1::2]}.items():
        prices = {each: suggestions_for(each.title, besides=each.pk).prices for each in half}
        ratios = [median(seen) / each.price for each, seen in prices.items() if seen]
        counts = (
            [bool(seen) for seen in prices.values()],
            [0.5 <= ratio <= 2 for ratio in ratios],
            [not 0.2 <= float(ratio) <= 5 for ratio in ratios],
        )
        rows.append([name, *map(share, counts)])
    return rows


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.prices", description=__doc__)
    parser.add_argument("adverts", type=Path, help="A file that import_listings reads.")
    if not (adverts := parser.parse_args().adverts).is_file():
        parser.error(f"There is no file {adverts}.")
    with empty_store():
        print(table(COLUMNS, figures(adverts)))


if __name__ == "__main__":
    main()
