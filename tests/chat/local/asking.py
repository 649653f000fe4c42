from decimal import Decimal

from chat.local.backend import Sender
from chat.local.prompt import Catalog, Line, local_prompt, user_message

PATIENCE = 900


def catalog(*titles):
    return Catalog((), tuple(Line(n, title, Decimal(9), "$9") for n, title in enumerate(titles, 1)))


def prime(engine, *titles):
    return engine.prime(local_prompt(catalog(*titles), engine.count_tokens))


def ask(engine, message, **sender):
    return engine.complete(user_message(message), message, PATIENCE, Sender(**sender))


def first_read(passes):
    return min(read.start for reads in passes for read in reads)
