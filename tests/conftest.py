import pytest

from market.search import embedder
from tests.scene import make_scene


@pytest.fixture
def scene(db):
    return make_scene()


@pytest.fixture
def meaning(settings):
    """The real embedder, downloaded on first use."""
    settings.PARLEY_LOCAL_MODEL = ""
    embedder.fetch()
