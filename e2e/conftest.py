import os

import pytest
from playwright.sync_api import expect, sync_playwright

from bootstrap.browser import system_browser
from e2e.site import Site

PATIENCE_MS = 30_000


@pytest.fixture(scope="session")
def browser():
    expect.set_options(timeout=PATIENCE_MS)
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright leaves an event loop on this thread, which Django takes for async code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        browser = playwright.chromium.launch(executable_path=system_browser())
        yield browser
        browser.close()


@pytest.fixture
def new_page(browser):
    """Opens a page as a visitor of its own. Takes the options of Playwright's new_context."""
    contexts = []

    def open_page(**options):
        contexts.append(browser.new_context(**options))
        return contexts[-1].new_page()

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="session")
def site_url():
    """PARLEY_E2E_URL, or else a warm demo site with the default model and no chat rate limit."""
    if url := os.environ.get("PARLEY_E2E_URL"):
        yield url.rstrip("/")
        return
    with Site({"PARLEY_CHAT_RATE": "0"}) as site:
        site.wait_until_warm()
        yield site.url
