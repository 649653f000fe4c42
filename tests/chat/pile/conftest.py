import pytest

from chat.pile.jobs import draft_pasted_items
from chat.pile.services.pasting import paste_pile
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
