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
def catalog(tmp_path):
    path = tmp_path / "catalog.csv"
    path.write_text("sku,title,description,price,category\nlamp,Brass lamp,Works.,25,Home\n")
    return path
