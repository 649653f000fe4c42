import pytest
from playwright.sync_api import expect

from e2e.site import Site

PASSWORD = "plum-kettle-orbit"


@pytest.fixture
def errors(page):
    """The browser reports here whatever the policy made it refuse."""
    found = []
    page.on("console", lambda line: line.type == "error" and found.append(line.text))
    page.on("pageerror", lambda error: found.append(str(error)))
    return found


def test_pages_work_within_their_own_policy(page, errors, site_url):
    for path in ("/", "/browse/", "/sell/", "/help/", "/accounts/signup/", "/accounts/login/"):
        assert page.goto(site_url + path).ok
    assert errors == []


def test_the_admin_works_within_the_policy(page, errors):
    with Site({"PARLEY_LOCAL_MODEL": "off"}) as site:
        site.env["DJANGO_SUPERUSER_PASSWORD"] = PASSWORD
        site.manage("createsuperuser", "--noinput", "--username", "operator", "--email", "")
        page.goto(f"{site.url}/admin/")
        main = page.get_by_role("main")
        main.get_by_label("Username").fill("operator")
        main.get_by_label("Password").fill(PASSWORD)
        main.get_by_role("button", name="Sign in").click()
        main.get_by_role("link", name="Name, page text and help").click()
        page.get_by_label("Site name").fill("Swap Shop")
        page.get_by_role("button", name="Save", exact=True).click()
        expect(page.locator("#site-name")).to_have_text("Swap Shop")

        for path in ("market/listing/", "market/listing/1/change/", "auth/user/1/change/"):
            assert page.goto(f"{site.url}/admin/{path}").ok
        page.goto(f"{site.url}/admin/market/category/add/")
        page.get_by_label("Name").press_sequentially("Board games")
        expect(page.get_by_label("Slug")).to_have_value("board-games")
    assert errors == []


def test_inline_script_and_style_do_nothing(page, site_url):
    page.goto(site_url)
    effects = page.evaluate(
        """() => {
            const add = (tag, textContent) =>
                document.body.append(Object.assign(document.createElement(tag), {textContent}));
            add("script", "window.ran = true");
            add("style", "body { display: none }");
            return [window.ran === true, getComputedStyle(document.body).display === "none"];
        }"""
    )
    assert effects == [False, False]
