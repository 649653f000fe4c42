"""What axe-core finds wrong with a page in four looks, and whether it fits a 360 px screen."""

from axe_playwright_python.sync_playwright import Axe

DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 740}
# Solid colours, since axe cannot judge text on a gradient. tests/market/look covers those.
OTHER_LOOKS = {
    "dark": "mode=dark",
    "garish": "mode=light&page=ff00ff&accent=ccff00",
    "garish and dark": "mode=dark&page=ffff00&accent=0000cd",
}
COLOUR_RULES = ["color-contrast", "link-in-text-block"]
LAYOUT_RULES = ["scrollable-region-focusable", "target-size"]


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
