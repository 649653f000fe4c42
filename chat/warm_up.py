"""Work that a web worker does at its start, so that no visitor waits for it."""

from market import search


def warm_up() -> None:
    search.warm_up()
