import os

import pytest
from hypothesis import settings as hypothesis_settings

DATABASE_FIXTURES = {"db", "transactional_db", "new_database"}
SLOW_FIXTURES = {"browser", "engine"}

hypothesis_settings.register_profile("parley", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("parley")

# pytest-django has read this by now, and processes that tests start need the real settings.
os.environ.pop("DJANGO_SETTINGS_MODULE", None)


@pytest.fixture(autouse=True)
def own_photo_folder(settings, tmp_path_factory):
    settings.MEDIA_ROOT = tmp_path_factory.mktemp("photos")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks the tests that are worth repeating on another database."""
    for item in items:
        fixtures = set(item.fixturenames)
        stores_rows = item.get_closest_marker("django_db") or fixtures & DATABASE_FIXTURES
        if stores_rows and not fixtures & SLOW_FIXTURES:
            item.add_marker("database")
