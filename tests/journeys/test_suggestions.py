"""The listing form's suggestions, which depend on what the store already sells."""

from playwright.sync_api import expect


def test_the_suggested_category_follows_the_title_until_one_is_chosen(demo_site, page):
    page.goto(f"{demo_site.url}/sell/?title=Bike&price=80")
    main = page.get_by_role("main")
    category, similar = (
        main.get_by_role("combobox", name="Category"),
        main.get_by_label("Similar listings"),
    )
    expect(main.get_by_text("Suggested")).to_be_visible()
    main.get_by_label("Title").fill("Guitar")
    expect(category.locator(":checked")).to_have_text("Music")
    category.select_option(label="Kids")
    main.get_by_label("Title").fill("Sofa")
    expect(similar).to_contain_text("sofa")
    expect(category.locator(":checked")).to_have_text("Kids")
    expect(main.get_by_text("Suggested")).to_be_hidden()
