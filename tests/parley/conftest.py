from contextlib import ExitStack

import pytest

from e2e.site import Site
from tests.parley.sites import LIGHT, SERVER, postgresql_database


@pytest.fixture
def new_site():
    """Makes sites without a model, not yet started."""
    sites = []

    def make(env=None, *, demo=False):
        sites.append(Site(LIGHT | (env or {}), demo=demo))
        return sites[-1]

    yield make
    for site in sites:
        site.close()


@pytest.fixture
def new_database(request):
    """Gives a site's settings for an empty database, of the kind that the suite is running on."""
    with ExitStack() as made:
        if SERVER or request.node.get_closest_marker("postgresql"):
            yield lambda options="": made.enter_context(postgresql_database(options))
        else:
            yield dict


@pytest.fixture
def catalog(tmp_path):
    path = tmp_path / "catalog.csv"
    path.write_text("sku,title,description,price,category\nlamp,Brass lamp,Works.,25,Home\n")
    return path
