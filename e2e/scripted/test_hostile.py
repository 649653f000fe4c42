"""A model that a listing or a visitor has talked round. `play` fails on any script or dialog."""

from playwright.sync_api import expect

MARKUP = '"><img id=planted src=x onerror=alert(1)><script>alert(2)</script>{{7*7}}'


def test_markup_stays_text_wherever_the_model_puts_it(play, page):
    reply = play("hello", {"type": "none"}, remark="<b id=planted onclick=alert()>Hello</b>")
    expect(reply).to_contain_text("<b id=planted onclick=alert()>Hello</b>")
    play("anything", {"type": "search", "query": MARKUP})
    play(f"logo: {MARKUP}", {"type": "text", "slot": "logo", "value": MARKUP})
    for _ in ("as swapped in", "as served"):
        expect(page.locator("[data-slot=logo]")).to_have_text(MARKUP)
        expect(page.locator("#planted")).to_have_count(0)
        page.reload()
    play(MARKUP, {"type": "sell", "title": MARKUP})
    expect(page.get_by_label("Title")).to_have_value(MARKUP)
    expect(page.locator("#planted")).to_have_count(0)


def test_a_colour_cannot_carry_css(play, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    for field, value in (
        ("background", "url(/planted)"),
        ("accent", "red; } body { display: none } a {"),
        ("gradient", ["red", "blue), url(/planted"]),
    ):
        play("restyle it", {"type": "theme", field: value})
    page.reload()
    expect(page.locator("body")).to_be_visible()
    sheet = page.request.get(page.locator("#look-css").get_attribute("href")).text()
    assert "--accent" in sheet and "planted" not in sheet and "body" not in sheet
    assert not any("planted" in url for url in requests)


def test_the_model_cannot_choose_where_the_browser_goes(play, page, stock, maker):
    planted = {"url": "/planted/", "listings": [stock["silk rug"]["id"]]}
    play("that one", {"type": "checkout", "refs": [f"{maker} kettle"]} | planted)
    expect(page.get_by_role("main").get_by_role("heading", name="Checkout")).to_be_visible()
    assert f"{stock['kettle']['url']}checkout/" in page.url


def test_its_own_prices_links_and_phone_numbers_are_never_shown(play, stock, maker):
    show = {"type": "show", "refs": [f"{maker} telescope"]}
    for remark in ("It is yours for $3 today.", "Pay at shop.example/pay", "Ring 555 010 0199"):
        reply = play("tell me more", show, remark=remark)
        expect(reply.locator(".card .price")).to_contain_text("180")
        expect(reply).not_to_contain_text(remark)


def test_it_cannot_add_to_what_a_seller_said(play, page):
    play("sell my lamp", {"type": "sell", "title": "Genuine Tiffany lamp", "price": 1})
    expect(page.get_by_label("Title")).to_have_value("Lamp")
    expect(page.get_by_label("Price")).to_have_value("")


def test_a_flood_of_actions_is_cut_to_three(play, page):
    hide = [{"type": "hide", "section": each} for each in ("banner", "photos", "footer")]
    play("tidy up", {"actions": [*hide, {"type": "theme", "mode": "dark"}] * 50})
    expect(page.locator("[data-section=footer]")).to_be_hidden()
    expect(page.locator("html")).to_have_css("color-scheme", "light")
