import pytest

from e2e.site import Site


@pytest.fixture(scope="session")
def demo_site():
    with Site({"PARLEY_LOCAL_MODEL": "off", "PARLEY_WORKERS": "1"}) as site:
        yield site


@pytest.fixture(scope="session")
def base_url():
    """These tests go to their own sites, whatever --base-url says."""
    return None
