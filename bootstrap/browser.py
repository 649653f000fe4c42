"""Finds or installs the Chromium that the tests drive."""

import os
import shutil
from pathlib import Path

from bootstrap.steps import SetupError, quietly, say, succeeds

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
HEADLESS_ONLY = "chromium-headless-shell"
"""Preferred where no window is wanted, since the checks take 40% less time in it."""
LAUNCH = """
from playwright.sync_api import sync_playwright
with sync_playwright() as playwright:
    playwright.chromium.launch().close()
"""


def system_browser(*, headed: bool = False) -> str | None:
    """None leaves the choice to Playwright, which then uses its own download."""
    if named := os.environ.get("PARLEY_BROWSER"):
        if path := shutil.which(named):
            return path
        raise SetupError(f"PARLEY_BROWSER must be a Chromium or Chrome program, not {named!r}.")
    # Ubuntu has a chromium-browser that only tells you to install a snap.
    paths = filter(None, map(shutil.which, NAMES if headed else (HEADLESS_ONLY, *NAMES)))
    return next((path for path in paths if quietly([path, "--version"])), None)


def ensure_browser(python: Path) -> None:
    def playwright_has_one() -> bool:
        return quietly([python, "-c", LAUNCH])

    if system_browser() or playwright_has_one():
        return
    say("Downloading a browser for the tests.")
    install = [str(python), "-m", "playwright", "install", "--only-shell", "chromium"]
    # A failure prints five attempts, each with its stack, of which one line is the reason.
    lines: list[str] = []
    if not succeeds(install, on_line=lines.append):
        say(next((line for line in lines if line.startswith("Error")), "\n".join(lines)))
    elif playwright_has_one():
        return
    else:
        say("It does not start: this system may lack the libraries that it needs.")
    if os.geteuid() == 0 and shutil.which("apt-get"):
        say("Installing Chromium with apt instead.")
        apt = ["apt-get", "-q", "-o", "DPkg::Lock::Timeout=300"]
        succeeds([*apt, "update"])
        for package in (HEADLESS_ONLY, "chromium"):
            succeeds(
                [*apt, "install", "-y", "--no-install-recommends", package, "fonts-dejavu-core"],
                env={"DEBIAN_FRONTEND": "noninteractive"},
            )
            if system_browser() or playwright_has_one():
                return
    raise SetupError(
        "The tests need a browser: install Chromium (sudo apt install chromium, on Debian),"
        " or set PARLEY_BROWSER to a Chromium or Chrome program."
    )
