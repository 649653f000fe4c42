import gc
import os
import uuid

import pytest
from django.db import connection
from hypothesis import settings as hypothesis_settings

from chat.local.engine.cores import usable_cores

pytest_plugins = ["e2e.browsers"]

DATABASE_FIXTURES = {"db", "transactional_db", "new_database"}
SLOW_FIXTURES = {"browser", "engine"}
SAME_ON_ANY_DATABASE = (
    "tests/chat/hosted/test_faults.py",
    "tests/market/search/test_relevance.py",
)
"""Slow files about HTTP replies and ranking in memory, whose SQL the files beside them all send."""
MOST_PROCESSES = 6

hypothesis_settings.register_profile("parley", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("parley")

# pytest-django has read this by now, and processes that tests start need the real settings.
os.environ.pop("DJANGO_SETTINGS_MODULE", None)


def pytest_addoption(parser):
    parser.addoption("--seed", type=int, help="from which the staging suites make up their brands")


@pytest.fixture(autouse=True, scope="session")
def same_examples_whatever_ran_before():
    """Hypothesis would also draw from the constants in whichever of our modules are loaded."""
    with pytest.MonkeyPatch.context() as patch:
        finder = "hypothesis.internal.conjecture.providers.is_local_module_file"
        patch.setattr(finder, lambda path: False)
        yield


@pytest.fixture(autouse=True)
def own_photo_folder(settings, tmp_path_factory):
    settings.MEDIA_ROOT = tmp_path_factory.getbasetemp() / f"photos-{uuid.uuid4().hex}"
    settings.MEDIA_ROOT.mkdir()


@pytest.fixture(scope="session")
def django_db_modify_db_settings_parallel_suffix(request):
    """Each process has a data folder of its own, in which SQLite's file must keep its name."""
    if connection.vendor != "sqlite":
        request.getfixturevalue("django_db_modify_db_settings_xdist_suffix")


def pytest_xdist_auto_num_workers():
    """No more than the cores, since each imports everything and migrates a database."""
    return min(usable_cores(), MOST_PROCESSES)


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    for item in items:
        fixtures = set(item.fixturenames)
        stores_rows = item.get_closest_marker("django_db") or fixtures & DATABASE_FIXTURES
        runs_once = fixtures & SLOW_FIXTURES or item.nodeid.startswith(SAME_ON_ANY_DATABASE)
        if stores_rows and not runs_once:
            item.add_marker("database")
        if "model" in fixtures:
            # In one process, so that the model is loaded and primed once.
            item.add_marker(pytest.mark.xdist_group("model"))
        elif not stores_rows:
            # In one process, so that a site which a file's tests share is started once.
            item.add_marker(pytest.mark.xdist_group(item.path.stem))
    yield
    # Playwright leaves an event loop running, beside which no later test could start its own.
    items.sort(key=lambda item: "browser" in item.fixturenames)


def pytest_collection_finish():
    # Otherwise the collector goes through every module and test, again and again.
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()
