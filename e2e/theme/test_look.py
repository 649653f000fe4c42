"""Each change is typed, shows at once, survives a reload and is unseen by a second visitor."""

import pytest
from playwright.sync_api import expect

from e2e.support.browsing import say

SECTIONS = ["banner", "categories", "photos", "footer"]
# What each of the things that a visitor can change looks like now.
SEEN = """() => {
    const style = (selector) => getComputedStyle(document.querySelector(selector));
    const slots = [...document.querySelectorAll("[data-slot]")];
    const sections = [...document.querySelectorAll("[data-section]")];
    return {
        mode: style(":root").colorScheme,
        background: style("body").backgroundColor,
        gradient: style("body").backgroundImage,
        accent: style(".button.sell").backgroundColor,
        size: style("body").fontSize,
        ...Object.fromEntries(slots.map((each) => [each.dataset.slot, each.textContent])),
        ...Object.fromEntries(sections.map(
            (each) => [each.dataset.section, getComputedStyle(each).display !== "none"]
        )),
    };
}"""
DARK = {"mode": "dark", "background": "rgb(17, 20, 19)", "accent": "rgb(127, 209, 178)"}
CHANGES = {
    "switch to dark mode": DARK,
    "make the background lavender": {"background": "rgb(230, 230, 250)"},
    "set the background to #123456": {"background": "rgb(18, 52, 86)"},
    "give the page a gradient from pink to gold": {
        "background": "rgba(0, 0, 0, 0)",
        "gradient": "linear-gradient(135deg, rgb(255, 192, 203), rgb(255, 215, 0))",
    },
    "make the buttons crimson": {"accent": "rgb(220, 20, 60)"},
    "make the text bigger": {"size": "17.92px"},
    "make the text smaller": {"size": "14.4px"},
    'set the logo to "Bits & Bobs"': {"logo": "Bits & Bobs"},
    'change the headline to "Old is <the> new NEW"': {"headline": "Old is <the> new NEW"},
    'make the tagline say "Déjà vu, 50% off"': {"tagline": "Déjà vu, 50% off"},
}


@pytest.fixture
def default(page, stock):
    """The home page's own look. With the stock, it has cards and so photos to hide."""
    page.goto("/")
    return page.evaluate(SEEN)


def shows(page, look):
    """Waits for the new stylesheet, which the page swaps in once it has loaded."""
    expect(page.locator("link[href*='look.css']")).to_have_count(1)
    assert page.evaluate(SEEN) == look


def holds_for_them_alone(page, look, stranger, default):
    shows(page, look)
    page.reload()
    shows(page, look)
    stranger.goto("/")
    shows(stranger, default)


@pytest.mark.parametrize("message", CHANGES)
def test_a_change_alters_just_what_was_asked(page, new_page, default, message):
    look = default | CHANGES[message]
    assert look != default
    say(page, message)
    holds_for_them_alone(page, look, new_page(), default)


def test_light_mode_overrides_a_dark_device(new_page, default):
    page, stranger = (new_page(color_scheme="dark") for _ in range(2))
    page.goto("/")
    shows(page, default | DARK)
    say(page, "switch to light mode")
    holds_for_them_alone(page, default, stranger, default | DARK)


@pytest.mark.parametrize("section", SECTIONS)
def test_a_section_is_hidden_and_brought_back(page, new_page, default, category, section):
    if section == "categories" and not category:
        pytest.skip("The store has no categories to hide.")
    say(page, f"hide the {section}")
    holds_for_them_alone(page, default | {section: False}, new_page(), default)
    say(page, f"bring back the {section}")
    shows(page, default)
    page.reload()
    shows(page, default)


@pytest.mark.parametrize("way", ["typed", "pressed"])
def test_undo_takes_back_the_last_change_and_reset_all_of_them(page, new_page, default, way):
    def ask_for(message, button):
        if way == "typed":
            say(page, message)
        else:
            with page.expect_navigation():
                page.locator("footer").get_by_role("button", name=button).click()

    say(page, "switch to dark mode")
    say(page, 'set the logo to "Night Market"')
    say(page, "hide the footer")
    ask_for("undo that", "Undo last restyle")
    holds_for_them_alone(page, default | DARK | {"logo": "Night Market"}, new_page(), default)
    ask_for("reset the look", "Reset look")
    shows(page, default)
    page.reload()
    shows(page, default)
