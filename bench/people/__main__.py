"""The chat on buyers' messages, shoppers' questions, shopping requests and off-topic ones."""

import argparse
import json
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from bench.figures import table
from bench.people.judging import Exchange
from bench.people.sets import FILES, Message, read_messages, write_store
from bench.questions import ANSWER, NO_ANSWER, share
from bench.store import UNLIMITED
from bench.visiting import listing_ids
from chat.evaluation.cases import evenly_spread
from e2e.site import Site, SiteError

_RIGHT = {
    "buyers": "Buyers' messages: right",
    "questions": "Questions: taken as about the listing",
    "webshop": "WebShop: became a search",
    "clinc": "CLINC: no cards, form, page or restyle",
}
_HALVES = {None: slice(None), "odd": slice(0, None, 2), "even": slice(1, None, 2)}


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.people", description=__doc__)
    parser.add_argument("folder", type=Path, help=f"Holds adverts.csv, {', '.join(FILES.values())}")
    parser.add_argument("--half", choices=["odd", "even"], help="Only those lines of each file.")
    parser.add_argument("--only", choices=list(FILES), action="append")
    parser.add_argument("--limit", type=int, help="Only this many of each, spread over the file.")
    parser.add_argument("--mistakes", action="store_true", help="Print each one.")
    parser.add_argument("--url", help="A running site that has imported the file of --write-store.")
    parser.add_argument("--write-store", type=Path, metavar="CSV", help="Write the listings; stop.")
    options = parser.parse_args()
    try:
        if options.write_store:
            return write_store(options.folder, options.write_store)
        sets = {}
        for name in options.only or FILES:
            messages = read_messages(options.folder, name)[_HALVES[options.half]]
            sets[name] = evenly_spread(messages, options.limit or len(messages))
        with _site(options.folder, options.url) as site:
            ids = listing_ids(site)
            if lacking := {m.viewing for each in sets.values() for m in each} - {None, *ids}:
                parser.error(f"The site lacks {len(lacking)} of the listings; see --write-store.")
            played = {
                name: list(_play(site, ids, name, messages, mistakes=options.mistakes))
                for name, messages in sets.items()
            }
    except (OSError, ValueError, SiteError) as error:
        parser.error(str(error))
    print(table(["Measure", "Result"], _rows(played)))


@contextmanager
def _site(folder: Path, url: str | None) -> Iterator[Site]:
    with closing(Site(UNLIMITED, demo=False)) as site, tempfile.TemporaryDirectory() as scratch:
        if url:
            site.url = url.rstrip("/")
        else:
            write_store(folder, store := Path(scratch, "store.csv"))
            site.manage("import_listings", store, "--seller", "seller")
            site.start()
        site.wait_until_warm()
        yield site


def _play(
    site: Site, ids: dict[str, int], name: str, messages: list[Message], *, mistakes: bool
) -> Iterator[Exchange]:
    for message in messages:
        viewing = ids[message.viewing] if message.viewing else None
        it = Exchange(message, site.say(message.say, viewing=viewing))
        misquoted = message.sentences and it.grade == NO_ANSWER
        if mistakes and (misquoted or not it.is_right):
            got = [{k: v for k, v in a.items() if v and k != "url"} for a in it.reply["actions"]]
            wrong = f"wrong answer: {it.reply['reply']!r}" if misquoted else json.dumps(got)
            wanted = " or ".join(message.outcomes)
            print(
                f"{name} {message.line} {message.say!r}: wanted {wanted}; got {wrong}", flush=True
            )
        yield it


def _rows(played: dict[str, list[Exchange]]) -> Iterator[list[str]]:
    for name, exchanges in played.items():
        yield [_RIGHT[name], share([it.is_right for it in exchanges])]
        if name == "questions":
            found = [it.grade == ANSWER for it in exchanges if it.has_answer]
            yield ["Questions: answering sentence found", share(found)]
            wrong = [it.grade == NO_ANSWER for it in exchanges]
            yield ["Questions: wrong answer given", share(wrong)]
    everything = [it for exchanges in played.values() for it in exchanges]
    unasked = Counter(kind for it in everything for kind in it.unasked)
    yield ["Restyles, checkouts and forms that nobody asked for", _counts(unasked)]
    yield [
        "Messages, by the tier that answered",
        _counts(Counter(it.reply["tier"] for it in everything)),
    ]


def _counts(counts: Counter[str]) -> str:
    each = ", ".join(f"{name} {count}" for name, count in counts.most_common())
    return f"{counts.total()} ({each})" if counts else "0"


if __name__ == "__main__":
    main()
