import os
import secrets
from urllib.parse import urlsplit

import psycopg
import pytest

from e2e.site import Site


@pytest.fixture
def new_site():
    """Makes sites without a model, not yet started."""
    sites = []

    def make(env=None, *, demo=False):
        sites.append(Site({"PARLEY_LOCAL_MODEL": "off", **(env or {})}, demo=demo))
        return sites[-1]

    yield make
    for site in sites:
        site.close()


@pytest.fixture
def new_database(request):
    """Gives a site's settings for an empty database, of the kind that the suite is running on."""
    server = os.environ.get("PARLEY_TEST_DATABASE_URL")
    if not server:
        if request.node.get_closest_marker("postgresql"):
            pytest.fail("Run this through .ci/postgresql, or set PARLEY_TEST_DATABASE_URL.")
        yield dict
        return
    names = []

    def make(options=""):
        names.append(f"test_site_{secrets.token_hex(6)}")
        admin.execute(f"CREATE DATABASE {names[-1]} {options}")
        return {"DATABASE_URL": urlsplit(server)._replace(path=names[-1]).geturl()}

    with psycopg.connect(server, dbname="postgres", autocommit=True) as admin:
        yield make
        for name in names:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def catalog(tmp_path):
    path = tmp_path / "catalog.csv"
    path.write_text("sku,title,description,price,category\nlamp,Brass lamp,Works.,25,Home\n")
    return path
