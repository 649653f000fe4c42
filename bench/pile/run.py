"""One paste, drafted by the site and then by a conversation, and the score of each."""

import time
from collections.abc import Iterator

from django.contrib.auth.models import User

from bench.figures import table
from bench.pile.conversation import converse
from bench.pile.labels import Label, by_item
from chat.pile.models import Item
from chat.pile.queries import items_of, progress_of
from chat.pile.services.pasting import paste_pile
from chat.pile.titles import by_rule
from e2e.site import Site


def run(site: Site, text: str, labels: list[Label]) -> Iterator[str]:
    prefix = site.wait_until_warm()["local"]["prefix_tokens"]
    started = time.monotonic()
    pile = paste_pile(seller=User.objects.create_user("mover"), text=text)
    site.wait_until(lambda: progress_of(pile) is None, "the drafts", 900)
    seconds = time.monotonic() - started
    site.stop()
    items = [item for item in items_of(pile) if item.state != Item.State.ASIDE]
    read = sum((item.prompt_tokens or 0) - (item.cached_tokens or 0) for item in items)
    if not read:
        raise SystemExit("The model read none of the items.")
    longest = max((item.prompt_tokens or 0) + (item.written_tokens or 0) for item in items)
    talk = converse([item.lead for item in items])
    drafted = [item.listing.title if item.listing else "" for item in items]
    found = by_item(labels, [item.text for item in items])

    def right(titles: list[str]) -> str:
        return f"{sum(label.fits(titles[n]) for n, label in found.items())} of {len(labels)}"

    rows = [
        ("Lean jobs", read, longest, right(drafted)),
        ("One conversation, cached", talk.read_cached, talk.longest, right(talk.titles)),
        ("One conversation, no cache", talk.read_uncached, talk.longest, right(talk.titles)),
        ("The plain rule", 0, 0, right([by_rule(item.lead).text for item in items])),
    ]
    yield table(("", "Tokens read", "Longest context", "Titles right"), rows)
    prices = sum(items[n].price == label.price for n, label in found.items())
    yield f"{len(labels)} items: {len(found)} found, {len(items) - len(found)} drafts too many."
    yield f"{prices} prices right. The model chose {sum(item.by_model for item in items)} titles."
    yield f"{seconds:.1f} s from paste to last draft, behind a prefix of {prefix} tokens."
    for n, item in enumerate(items):
        wanted = found.get(n)
        if not (wanted and wanted.fits(drafted[n]) and wanted.price == item.price):
            yield f"Wrong: {drafted[n]!r} at {item.price}, from {item.text!r}"
