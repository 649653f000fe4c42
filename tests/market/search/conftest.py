import pytest

from market.search import embedder


@pytest.fixture
def meaning(settings):
    """The real embedder, downloaded on first use."""
    settings.PARLEY_LOCAL_MODEL = ""
    embedder.fetch()
