"""Work that a web worker does at its start, so that no visitor waits for it."""

from chat.hosted import tier as hosted
from market import search


def warm_up() -> None:
    search.warm_up()
    hosted.warm_up()
