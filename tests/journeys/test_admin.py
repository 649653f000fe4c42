"""The operator's pages, which the staging suites have no account for."""

import pytest
from playwright.sync_api import expect

from e2e.support.axe import faults
from e2e.support.browsing import errors_of

PASSWORD = "plum-kettle-orbit"


@pytest.fixture(scope="module")
def site(demo_site):
    demo_site.env["DJANGO_SUPERUSER_PASSWORD"] = PASSWORD
    demo_site.manage("createsuperuser", "--noinput", "--username", "operator", "--email", "")
    return demo_site


@pytest.fixture
def operator(site, new_page):
    page = new_page(base_url=site.url)
    page.goto("/admin/")
    main = page.get_by_role("main")
    main.get_by_label("Username").fill("operator")
    main.get_by_label("Password").fill(PASSWORD)
    with page.expect_navigation():
        main.get_by_role("button", name="Sign in").click()
    return page


def test_the_admin_works_within_the_security_policy(operator):
    errors = errors_of(operator)
    operator.get_by_role("main").get_by_role("link", name="Name, page text and help").click()
    operator.get_by_label("Site name").fill("Swap Shop")
    operator.get_by_role("button", name="Save", exact=True).click()
    expect(operator.locator("#site-name")).to_have_text("Swap Shop")

    for path in ("market/listing/", "market/listing/1/change/", "auth/user/1/change/"):
        assert operator.goto(f"/admin/{path}").ok
    operator.goto("/admin/market/category/add/")
    operator.get_by_label("Name").press_sequentially("Board games")
    expect(operator.get_by_label("Slug")).to_have_value("board-games")
    assert errors == []


def test_the_monitor_and_the_moderation_queue_are_accessible(site, operator):
    site.say("any tents?")
    for path in ("/monitor/", "/moderation/"):
        assert operator.goto(path).ok
        assert faults(operator) == [], path
