import threading

import pytest

from chat.local import wire
from chat.pile.jobs import draft_pasted_items
from chat.pile.pasting import paste_pile
from tests.market.samples import make_user


@pytest.fixture
def seller(db):
    return make_user("seller")


@pytest.fixture
def drafted(seller):
    """Pastes a text, and lets the job work through it."""

    def paste(text, **options):
        pile = paste_pile(seller=seller, text=text, **options)
        draft_pasted_items()
        return pile

    return paste


@pytest.fixture
def serve_model(settings, tmp_path):
    """Turns the model on. Given a function, puts it behind the model process's socket."""
    settings.PARLEY_LOCAL_MODEL, settings.PARLEY_DATA_DIR = "", tmp_path
    servers = []

    def serve(respond):
        servers.append(wire.listen(wire.socket_path(tmp_path), respond))
        threading.Thread(target=servers[-1].serve_forever, args=(0.01,), daemon=True).start()

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()
