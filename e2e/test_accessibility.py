"""The main pages pass axe-core in three looks, and fit a 360 px screen."""

import secrets

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from e2e.people import say, sign_up

DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 740}
# Solid colours, since axe cannot judge text on a gradient. tests/market/look covers those.
OTHER_LOOKS = {
    "dark": "mode=dark",
    "garish": "mode=light&page=ff00ff&accent=ccff00",
    "garish and dark": "mode=dark&page=ffff00&accent=0000cd",
}
COLOUR_RULES = ["color-contrast", "link-in-text-block"]
LAYOUT_RULES = ["scrollable-region-focusable", "target-size"]
PAGES = [
    ("visitor", "/"),
    ("visitor", "/browse/?min_price=1"),
    ("visitor", "/accounts/login/"),
    ("visitor", "/no-such-page/"),
    ("visitor", "{compare}"),
    ("buyer", "{listing}"),
    ("buyer", "{listing}checkout/"),
    ("buyer", "{listing}offer/"),
    ("buyer", "{thread}"),
    ("buyer", "{profile}"),
    ("buyer", "/saved/"),
    ("seller", "/sell/"),
    ("seller", "{offer}"),
    ("seller", "{order}"),
    ("seller", "/orders/"),
    ("seller", "/inbox/"),
    ("seller", "/dashboard/"),
]


def press(page, name, role="button"):
    with page.expect_navigation():
        page.get_by_role("main").get_by_role(role, name=name).first.click()
    return page.url


def publish(seller, title):
    seller.goto("/sell/")
    seller.get_by_label("Title").fill(title)
    seller.get_by_label("Price (").fill("1250")
    seller.get_by_label("Pickup").fill("The old tram depot behind the covered market")
    return press(seller, "Publish")


def trade(seller, buyer):
    """Fills the pages of both with an offer, an order and a thread, and gives their addresses."""
    for page, role in ((seller, "seller"), (buyer, "buyer")):
        page.goto("/accounts/login/")
        sign_up(page, role)
        expect(page.locator(".menu")).to_be_visible()
    # An unbroken word is what makes a narrow page overflow.
    listing, ordered = (publish(seller, f"Astrolabe {secrets.token_hex(24)}") for _ in range(2))
    ids = "&".join(f"listing={url.split('/')[-2]}" for url in (listing, ordered))
    found = {"listing": listing, "compare": f"/compare/?{ids}"}
    buyer.goto(f"{ordered}checkout/")
    found["order"] = press(buyer, "Confirm order")
    buyer.goto(f"{listing}offer/?amount=1000")
    found["offer"] = press(buyer, "Send offer")
    buyer.goto(f"{listing}message/?draft=Is+it+brass")
    found["thread"] = press(buyer, "Send message")
    found["profile"] = press(buyer, "See profile", "link")
    buyer.goto(listing)
    press(buyer, "Favourite")
    return found


@pytest.fixture(scope="module")
def stage(browser, site_url):
    roles = ("visitor", "seller", "buyer")
    people = {role: browser.new_page(base_url=site_url) for role in roles}
    yield people, trade(people["seller"], people["buyer"])
    for page in people.values():
        page.close()


def violations(page, where, rules=None):
    options = {"resultTypes": ["violations"]} | ({"runOnly": rules} if rules else {})
    found = page.evaluate("async (options) => (await axe.run(options)).violations", options)
    return [
        f"{where}: {violation['id']} at {node['target']}: {node['failureSummary']}"
        for violation in found
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


def wear(page, look):
    script = """(look) => new Promise((resolve, reject) => {
        const sheet = document.getElementById("look-css");
        const next = Object.assign(sheet.cloneNode(), {onload: resolve, onerror: reject});
        next.href = `${new URL(sheet.href).pathname}?${look}`;
        sheet.replaceWith(next);
    })"""
    page.evaluate(script, look)


def faults(page):
    page.set_viewport_size(DESKTOP)
    page.evaluate(Axe().axe_script)
    found = violations(page, "light")
    for name, look in OTHER_LOOKS.items():
        wear(page, look)
        found += violations(page, name, COLOUR_RULES)
    page.set_viewport_size(PHONE)
    for name, look in (("phone", "size=0"), ("phone, largest text", "size=4")):
        wear(page, look)
        found += violations(page, name, LAYOUT_RULES)
        if (width := page.evaluate("document.documentElement.scrollWidth")) > PHONE["width"]:
            found.append(f"{name}: the page is {width} px wide")
    return found


@pytest.mark.parametrize(("role", "address"), PAGES)
def test_a_page(stage, role, address):
    people, addresses = stage
    response = people[role].goto(address.format(**addresses))
    assert response.status == (404 if "no-such" in address else 200)
    assert not response.request.redirected_from
    assert faults(people[role]) == []


def test_the_open_account_menu_and_a_form_with_errors(stage):
    page = stage[0]["seller"]
    page.goto("/sell/")
    page.get_by_label("Title").fill("Sextant")
    page.get_by_label("Price (").fill("a lot")
    press(page, "Publish")
    expect(page.get_by_label("Price (")).to_have_attribute("aria-invalid", "true")
    page.locator(".menu summary").press("Enter")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    assert faults(page) == []
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Sign out")).to_be_hidden()


def test_the_open_chat_with_cards_and_a_comparison(site_url, new_page):
    page = new_page()
    page.goto(f"{site_url}/help/")
    expect(say(page, "Show me the newest listings").locator(".card").first).to_be_visible()
    assert faults(page) == []
    expect(say(page, "Compare the first two").get_by_role("table")).to_be_visible()
    assert faults(page) == []
