"""A seller brings a spreadsheet, on a site of its own so that the demo catalog stays as it is."""

import pytest
from playwright.sync_api import expect

from e2e.people import PHONE, sign_up
from e2e.site import Site

SHEET = "Item,Cost,Want\nBrass lamp,60,25\nOak desk,240,90\nWool rug,80,€30\n"


@pytest.fixture(scope="module")
def site():
    with Site({"PARLEY_LOCAL_MODEL": "off"}, demo=False) as site:
        yield site


@pytest.mark.parametrize(
    "options", [{}, {**PHONE, "java_script_enabled": False}], ids=["js", "bare"]
)
def test_a_seller_corrects_a_column_imports_and_exports(site, new_page, options):
    page = new_page(**options)
    page.goto(f"{site.url}/imports/")
    sign_up(page, "seller")
    main = page.get_by_role("main")
    file = {"name": "garage.csv", "mimeType": "text/csv", "buffer": SHEET.encode()}
    main.get_by_label("Spreadsheet").set_input_files(file)
    main.get_by_role("button", name="Upload and preview").click()
    expect(main.get_by_role("row", name="Oak desk")).to_contain_text("$240", timeout=60_000)

    main.get_by_label("Price", exact=True).select_option(label="Want")
    main.get_by_role("button", name="Update the preview").click()
    expect(main.get_by_role("row", name="Oak desk")).to_contain_text("$90", timeout=60_000)
    expect(main.get_by_role("row", name="USD, not €")).to_be_visible()
    main.get_by_role("button", name="Import 2 items").click()
    expect(main.get_by_role("heading", name="Import finished")).to_be_visible(timeout=60_000)

    main.get_by_role("link", name="All imports").click()
    with page.expect_download() as download:
        main.get_by_role("button", name="Download listings").click()
    assert '"Brass lamp","","25.00"' in download.value.path().read_text()
