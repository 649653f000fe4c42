"""Import, search and chat as the catalog grows."""

import argparse
import itertools
import json
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psycopg

from bench.figures import table
from bench.scale.big_store import read_rows, read_sources, searches
from bench.scale.stages import Figures, chatting, embedding, settled, stocking
from bench.store import UNLIMITED
from bench.visiting import some_messages
from e2e.site import Site


@contextmanager
def store(server_url: str, size: int, keep: Path | None) -> Iterator[Site]:
    """Size 0 is the demo. On PostgreSQL it gets a database, which is dropped unless it is kept."""
    folder = f"{'postgresql' if server_url else 'sqlite'}-{size}"
    settings = UNLIMITED | ({"PARLEY_DATA_DIR": str(keep.resolve() / folder)} if keep else {})
    if not server_url:
        yield Site(settings, demo=not size)
        return
    name = f"parley_scale_{size}" if keep else f"parley_scale_run_{os.getpid()}_{size}"
    settings |= {"DATABASE_URL": urlsplit(server_url)._replace(path=name).geturl()}
    with psycopg.connect(server_url, autocommit=True) as server:
        if not server.execute("SELECT 1 FROM pg_database WHERE datname = %s", [name]).fetchone():
            server.execute(f"CREATE DATABASE {name}")
        try:
            yield Site(settings, demo=not size)
        finally:
            if not keep:
                server.execute(f"DROP DATABASE {name} WITH (FORCE)")


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.scale", description=__doc__)
    add = parser.add_argument
    add("titles", type=Path, help="Has a title column, and perhaps price, category, description.")
    add("--queries", type=Path, help="A CSV or TSV file with a query column.")
    add("--sizes", type=int, nargs="+", default=[1000, 10_000, 100_000])
    add("--database-url", help="A PostgreSQL server to measure too. Needs CREATEDB.")
    add("--searches", type=int, default=200, help="Each goes to the API and to the browse page.")
    add("--messages", type=int, default=100, help="To this store and the demo; 0 for none.")
    add("--keep", type=Path, metavar="FOLDER", help="Keep the stores, and use any that it has.")
    options = parser.parse_args()
    try:
        sources = read_sources(options.titles)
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

    def measure(site: Site, size: int, demo: Site | None) -> Figures:
        if not (record := site.data_dir / "stocked.json").exists():
            record.write_text(json.dumps(stocking(site, options.titles, size)))
        figures: Figures = json.loads(record.read_text())
        with site:
            site.wait_until_warm(timeout=900 + size / 1000)
            figures |= settled(site, asked)
            figures |= chatting(site, demo, messages) if demo else {}
            return figures | embedding(site, size, asked, messages[::2])

    for database, server_url in servers.items():
        with ExitStack() as running:
            demo = None
            if messages:
                demo = running.enter_context(running.enter_context(store(server_url, 0, None)))
                demo.wait_until_warm()
            columns = {}
            for size in options.sizes:
                print(f"{database}, {size:,} listings...", file=sys.stderr, flush=True)
                with store(server_url, size, options.keep) as site:
                    columns[f"{size:,}"] = measure(site, size, demo)
                print(columns[f"{size:,}"], file=sys.stderr, flush=True)
            names = max(columns.values(), key=len)
            rows = ([name, *(each.get(name, "") for each in columns.values())] for name in names)
            print(table((database, *columns), rows), flush=True)


if __name__ == "__main__":
    main()
