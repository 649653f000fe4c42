"""How tests get their browser: a plugin on top of pytest-playwright."""

import pytest
from playwright.sync_api import expect

from bootstrap.browser import system_browser

PATIENCE_MS = 30_000
BLINK_SETTINGS = [
    # Playwright's own, which give it a mouse, and which the flag would replace.
    "primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
    # A lazy picture loads on coming into view, and not screens ahead: an eighth of a page's cost.
    *(f"lazyLoadingImageMarginPx{network}=0" for network in ("Unknown", "Offline", "3G", "4G")),
]
CHROMIUM_FLAGS = [
    # Without a graphics card, Chromium would imitate one on the CPU.
    "--disable-gpu",
    f"--blink-settings={','.join(BLINK_SETTINGS)}",
]


def pytest_addoption(parser):
    parser.addoption("--insecure", action="store_true", help="accept --base-url's own certificate")


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args, pytestconfig):
    program = system_browser(headed=pytestconfig.getoption("--headed"))
    expect.set_options(timeout=PATIENCE_MS)
    with pytest.MonkeyPatch.context() as patch:
        # Playwright leaves an event loop on this thread, which Django takes for async code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield {"executable_path": program, "args": CHROMIUM_FLAGS, **browser_type_launch_args}


@pytest.fixture
def new_context(new_context, pytestconfig, request):
    """Spares a test that passes the cost of evidence that nobody will see."""
    discards_traces = pytestconfig.getoption("--tracing") == "retain-on-failure"
    contexts = []

    def open_context(**options):
        # The chat's typing dots would be drawn sixty times a second while the model works.
        contexts.append(context := new_context(**{"reduced_motion": "reduce"} | options))
        context.on("close", contexts.remove)
        if discards_traces:
            # Each step's page, but a film only with `--tracing on`: it slows every test.
            context.tracing.stop()
            context.tracing.start(title=request.node.nodeid, snapshots=True, sources=True)
        return context

    yield open_context
    report = getattr(request.node, "rep_call", None)
    if report and report.passed and pytestconfig.getoption("--screenshot") != "on":
        # The plugin would photograph every open page, and only then throw the pictures away.
        for page in [page for context in contexts for page in context.pages]:
            page.close()


@pytest.fixture
def new_page(new_context):
    """Opens a page as a visitor of its own. Takes the options of Playwright's new_context."""
    return lambda **options: new_context(**options).new_page()
