"""A staging site's settings: the real ones, plus the routes that drive its mock."""

from parley.settings import *  # noqa: F403

ROOT_URLCONF = "parley.staging.urls"
