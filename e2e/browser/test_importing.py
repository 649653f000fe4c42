"""A seller brings a spreadsheet."""

import pytest
from playwright.sync_api import expect

from e2e.support.browsing import PHONE
from e2e.support.goods import brand

SHEET = "Item,Cost,Want\n{0} lamp,60,25\n{0} desk,240,90\n{0} rug,80,ask me\n"


@pytest.mark.parametrize(
    "options", [{}, {**PHONE, "java_script_enabled": False}], ids=["js", "bare"]
)
def test_a_seller_corrects_a_column_imports_and_exports(new_page, seller, options):
    page, maker = new_page(signed_in=seller, **options), brand()
    page.goto("/imports/")
    main = page.get_by_role("main")
    file = {"name": "garage.csv", "mimeType": "text/csv", "buffer": SHEET.format(maker).encode()}
    main.get_by_label("Spreadsheet").set_input_files(file)
    main.get_by_role("button", name="Upload and preview").click()
    desk = main.get_by_role("row", name=f"{maker} desk")
    expect(desk).to_contain_text("240", timeout=60_000)

    main.get_by_label("Price", exact=True).select_option(label="Want")
    main.get_by_role("button", name="Update the preview").click()
    expect(desk).to_contain_text("90", timeout=60_000)
    expect(main.get_by_role("row", name="ask me")).to_be_visible()
    main.get_by_role("button", name="Import 2 items").click()
    expect(main.get_by_role("heading", name="Import finished")).to_be_visible(timeout=60_000)

    main.get_by_role("link", name="All imports").click()
    with page.expect_download() as download:
        main.get_by_role("button", name="Download listings").click()
    assert f'"{maker} lamp","","25.00"' in download.value.path().read_text()
