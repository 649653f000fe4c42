import os

import pytest
from hypothesis import settings as hypothesis_settings

hypothesis_settings.register_profile("parley", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("parley")

# pytest-django has read this by now, and processes that tests start need the real settings.
os.environ.pop("DJANGO_SETTINGS_MODULE", None)


@pytest.fixture(autouse=True)
def own_photo_folder(settings, tmp_path_factory):
    settings.MEDIA_ROOT = tmp_path_factory.mktemp("photos")
