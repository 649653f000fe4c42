"""A pasted pile as lean jobs and as one growing conversation: `python -m bench.pile`.

In pile.txt, `=> Name [words it may also have] = price` follows the line where an item begins.
"""

import argparse
import re
import time
from contextlib import closing
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from bench.figures import table
from bench.store import shared_site
from chat.language.words import words

PILE = Path(__file__).with_name("pile.txt")
_LABEL = re.compile(r" => (.+?) = (\w+)")
_CONTEXT = 4096


@dataclass(frozen=True)
class Label:
    name: str
    price: Decimal | None

    def fits(self, title: str) -> bool:
        needed = set(words(re.sub(r"\[.*?\]", " ", self.name)))
        return needed <= set(words(title)) <= set(words(self.name))


@dataclass(frozen=True)
class Conversation:
    titles: list[str]
    read_cached: int
    read_uncached: int
    longest: int


def read_pile(path: Path) -> tuple[str, list[Label]]:
    text = path.read_text()
    labels = [Label(n, None if p == "none" else Decimal(p)) for n, p in _LABEL.findall(text)]
    return _LABEL.sub("", text), labels


def converse(leads: list[str]) -> Conversation:
    """The same model, prefix and requests, but every request and reply stays in the context."""
    from django.conf import settings

    from chat.local.catalog import read_catalog
    from chat.local.constraint import Constraint
    from chat.local.cores import usable_cores
    from chat.local.decoding import MAX_COMPLETION_TOKENS, Decoder
    from chat.local.files import DEFAULT_MODEL, SHIPPED_ADAPTER, model_file
    from chat.local.llama import BATCH, Llama, Read
    from chat.local.prompt import local_prompt, user_message
    from chat.local.template import Template
    from chat.pile.titles import REQUEST, by_rule, chosen_span

    file = model_file(DEFAULT_MODEL, settings.PARLEY_MODEL_DIR, settings.PARLEY_LOCAL_QUANT)
    llama = Llama(file, SHIPPED_ADAPTER, threads=usable_cores(), context=_CONTEXT, sequences=1)
    with closing(llama):
        vocabulary = llama.vocabulary
        template = Template(llama.chat_template, vocabulary, llama.invocation)
        prefix = template.prefix(local_prompt(read_catalog(), lambda t: len(vocabulary.text(t))))
        for start in range(0, len(prefix), BATCH):
            llama.read([Read(0, start, prefix[start : start + BATCH], 0)])
        llama.adapt(True)
        titles, length, cached, uncached = [], len(prefix), 0, 0
        for lead in leads:
            message = REQUEST.format(lead)
            turn = template.turn(user_message(message))
            ((logits,),) = llama.read([Read(0, length, turn, 1)])
            length += len(turn)
            cached, uncached = cached + len(turn), uncached + length
            constraint = Constraint(message)
            decoder = Decoder(llama, 0, length, message, constraint, MAX_COMPLETION_TOKENS, True)
            writing = decoder.write(decoder.openings(logits)[0])
            try:
                wanted = next(writing)
                while True:
                    wanted = writing.send(llama.read([wanted])[0])
            except StopIteration as finished:
                text = finished.value[0]
            # The decoder drops its reply from the cache. Putting it back is not counted as reading.
            reply = [*vocabulary.text(text), vocabulary.eos]
            llama.read([Read(0, length, reply, 0)])
            length += len(reply)
            titles.append(chosen_span(text, lead) or by_rule(lead).text)
    return Conversation(titles, cached, uncached, length)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=PILE)
    text, labels = read_pile(parser.parse_args().file)
    with shared_site() as site:
        from django.contrib.auth.models import User

        from chat.pile.models import Item
        from chat.pile.pasting import paste_pile
        from chat.pile.queries import items_of, progress_of
        from chat.pile.titles import by_rule
        from chat.pile.tokens import count_tokens

        prefix = site.wait_until_warm()["local"]["prefix_tokens"]
        started = time.monotonic()
        pile = paste_pile(seller=User.objects.create_user("mover"), text=text)
        site.wait_until(lambda: progress_of(pile) is None, "the drafts", 900)
        seconds = time.monotonic() - started
        site.stop()
        items = [item for item in items_of(pile) if item.state != Item.State.ASIDE]
        talk = converse([item.lead for item in items])

    tokens = count_tokens(items)
    assert tokens
    drafted = [item.listing.title if item.listing else "" for item in items]
    ruled = [by_rule(item.lead).text for item in items]
    # By the first item that holds the label's words, so that one wrong cut costs one item.
    found: dict[int, Label] = {}
    for label in labels:
        needed = set(words(re.sub(r"\[.*?\]", " ", label.name)))
        holding = (n for n, item in enumerate(items) if needed <= set(words(item.text)))
        if (n := next((n for n in holding if n not in found), None)) is not None:
            found[n] = label

    def right(titles: list[str]) -> str:
        return f"{sum(label.fits(titles[n]) for n, label in found.items())} of {len(labels)}"

    rows = [
        ("Lean jobs", tokens.read, tokens.longest, right(drafted)),
        ("One conversation, cached", talk.read_cached, talk.longest, right(talk.titles)),
        ("One conversation, no cache", talk.read_uncached, talk.longest, right(talk.titles)),
        ("The plain rule", 0, 0, right(ruled)),
    ]
    print(table(("", "Tokens read", "Longest context", "Titles right"), rows))
    prices = sum(items[n].price == label.price for n, label in found.items())
    print(f"{len(labels)} items: {len(found)} found, {len(items) - len(found)} drafts too many.")
    print(f"{prices} prices right. The model chose {sum(item.by_model for item in items)} titles.")
    print(f"{seconds:.1f} s from paste to last draft, behind a prefix of {prefix} tokens.")
    print(f"The page's estimate: {tokens.conversation_read}, {tokens.conversation_longest}.")
    for n, item in enumerate(items):
        wanted = found.get(n)
        if not (wanted and wanted.fits(drafted[n]) and wanted.price == item.price):
            print(f"Wrong: {drafted[n]!r} at {item.price}, from {item.text!r}")


if __name__ == "__main__":
    main()
