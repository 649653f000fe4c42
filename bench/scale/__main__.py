"""Import, search and chat as the catalog grows."""

import argparse
import itertools
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from urllib.parse import urlsplit

import psycopg

from bench.figures import table
from bench.scale.big_store import read_rows, searches, write_listings
from bench.scale.stages import Figures, chatting, importing, reading, settled, while_embedding
from bench.store import UNLIMITED
from bench.visiting import some_messages
from e2e.site import Site

LEND_VECTORS = "from bench.scale.big_store import lend_vectors; lend_vectors()"


@contextmanager
def new_store(server_url: str) -> Iterator[dict[str, str]]:
    """The settings for an empty store: on PostgreSQL, a database that is dropped afterwards."""
    if not server_url:
        yield UNLIMITED
        return
    name = f"parley_scale_{os.getpid()}"
    with psycopg.connect(server_url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield UNLIMITED | {"DATABASE_URL": urlsplit(server_url)._replace(path=name).geturl()}
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.scale", description=__doc__)
    add = parser.add_argument
    add("titles", type=Path, help="Has a title column, and perhaps price, category, description.")
    add("--queries", type=Path, help="A CSV or TSV file with a query column.")
    add("--sizes", type=int, nargs="+", default=[1000, 10_000, 100_000])
    add("--database-url", help="A PostgreSQL server to measure too. Needs CREATEDB.")
    add("--searches", type=int, default=200, help="Each goes to the API and to the browse page.")
    add("--messages", type=int, default=40, help="To this store and the demo; 0 for none.")
    add("--embed-all", action="store_true", help="Wait for every listing's own embedding.")
    options = parser.parse_args()
    try:
        sources = [row for row in read_rows(options.titles) if row["title"].strip()]
        typed = [row["query"] for row in read_rows(options.queries)] if options.queries else []
    except KeyError as error:
        parser.error(f"The file has no {error} column.")
    except (OSError, UnicodeError) as error:
        parser.error(str(error))
    if not sources:
        parser.error(f"{options.titles} has no titles.")
    asked = list(itertools.islice(searches(sources, typed), options.searches))
    messages = some_messages(options.messages)
    servers = {"SQLite": ""} | ({"PostgreSQL": url} if (url := options.database_url) else {})

    def measure(site: Site, listings: Path, size: int) -> Figures:
        figures = importing(site, listings, size)
        if not options.embed_all:
            site.manage("shell", "-c", LEND_VECTORS)
        figures |= reading(site)
        with site:
            figures |= while_embedding(site, asked)
            site.wait_until_warm(timeout=900 + size / 10)
            figures |= settled(site, asked)
            return figures | (chatting(site, demo, messages) if demo else {})

    demo_site = Site(UNLIMITED) if messages else nullcontext()
    with tempfile.TemporaryDirectory() as folder, demo_site as demo:
        if demo:
            demo.wait_until_warm()
        for database, server_url in servers.items():
            columns = {}
            for size in options.sizes:
                print(f"{database}, {size:,} listings...", file=sys.stderr, flush=True)
                write_listings(sources, size, listings := Path(folder, "listings.csv"))
                with new_store(server_url) as settings:
                    columns[f"{size:,}"] = measure(Site(settings, demo=False), listings, size)
                print(columns[f"{size:,}"], file=sys.stderr, flush=True)
            names = max(columns.values(), key=len)
            rows = ([name, *(each.get(name, "") for each in columns.values())] for name in names)
            print(table((database, *columns), rows), flush=True)


if __name__ == "__main__":
    main()
