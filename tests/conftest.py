import os

import pytest

from chat.answering import reranker
from e2e.site import TEMPLATES_VARIABLE
from market.search import embedder
from tests.scene import make_scene


@pytest.fixture(autouse=True, scope="session")
def one_migration_for_all_sites(tmp_path_factory, worker_id):
    own = tmp_path_factory.getbasetemp()
    folder = (own if worker_id == "master" else own.parent) / "site-templates"
    folder.mkdir(exist_ok=True)
    # A run that a test starts inherits it.
    os.environ.setdefault(TEMPLATES_VARIABLE, str(folder))


@pytest.fixture
def scene(db):
    return make_scene()


@pytest.fixture
def meaning(settings):
    """The real embedder and reranker, downloaded on first use."""
    settings.PARLEY_LOCAL_MODEL = ""
    embedder.fetch()
    reranker.fetch()
