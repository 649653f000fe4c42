"""The chat beside the listing form, a seller's own listings, and the page as context."""

import io
import re
from urllib.parse import parse_qs

from PIL import Image
from playwright.sync_api import expect

from e2e.support.browsing import reply_to, say


def test_the_chat_edits_the_open_form_and_never_leaves_it(play, page, stock, maker):
    main, photo = page.get_by_role("main"), io.BytesIO()
    Image.new("RGB", (40, 30), "teal").save(photo, "PNG")
    play("my tuba, 180, in Reno", {"type": "sell", "title": "tuba", "price": 180, "place": "Reno"})
    expect(main.get_by_label("Pickup place")).to_have_value("Reno")
    main.get_by_label("Title").fill("Brass tuba")
    main.get_by_label("Description").fill("Plays well.")
    file = {"name": "tuba.png", "mimeType": "image/png", "buffer": photo.getvalue()}
    main.get_by_label("Photos").set_input_files(file)
    expect(page.locator("#photos img")).to_have_count(1)

    play("160, one dent", {"type": "sell", "edit": True, "price": 160, "notes": ["one dent"]})
    expect(main.get_by_label("Price")).to_have_value("160")
    expect(main.get_by_label("Description")).to_have_value("Plays well.\nOne dent.")
    wrong = {"type": "sell", "edit": True, "loses": "well", "gains": "badly"}
    both = [wrong, wrong | {"loses": "dent", "gains": None}]
    play("badly, not well, and lose the dent", {"actions": both})
    expect(main.get_by_label("Description")).to_have_value("Plays badly.")
    play("that kettle", {"type": "checkout", "refs": [f"{maker} kettle"]})
    reply = play("my harp too", {"type": "sell", "title": "harp"})
    expect(reply).to_contain_text("I left your form for “Brass tuba” as it is")
    with page.expect_popup() as popup:
        reply.get_by_role("link", name="Open a form").click()
    expect(popup.value.get_by_label("Title")).to_have_value("Harp")
    expect(main.get_by_label("Title")).to_have_value("Brass tuba")

    reply_to(page, reply.get_by_role("button", name="Change this form").click)
    expect(main.get_by_label("Title")).to_have_value("Harp")
    expect(page.locator("#photos img")).to_have_count(1)
    page.reload()
    expect(main.get_by_label("Price")).to_have_value("160")


def test_without_scripts_the_reply_comes_in_a_new_tab(mock, new_page):
    mock.serve(replies=[{"actions": [{"type": "sell", "edit": True, "price": 160}]}])
    page = new_page(java_script_enabled=False)
    page.goto("/sell/?title=Tuba&price=180")
    page.get_by_label("Description").fill("Plays well.")
    page.locator("#chat-message").fill("make it 160")
    with page.context.expect_page() as opened:
        page.locator("#chat-message").press("Enter")
    expect(opened.value).to_have_url(re.compile(r"/sell/\?title=Tuba&price=160$"))
    expect(page.get_by_label("Description")).to_have_value("Plays well.")


def test_a_seller_confirms_a_new_price(mock, new_page, seller, listing):
    action = {"type": "manage", "change": "price", "refs": [listing["title"]], "amount": 35}
    mock.serve(replies=[{"actions": [action]}])
    page = new_page(signed_in=seller)
    page.goto("/")
    say(page, f"drop my {listing['title']} to 35")
    expect(page.get_by_label("New price")).to_have_value("35")
    assert seller.get(f"/listings/{listing['id']}")["price"] == "40.00"
    with page.expect_navigation():
        page.get_by_role("button", name="Change the price").click()
    assert seller.get(f"/listings/{listing['id']}")["price"] == "35.00"


def test_the_browse_page_is_context_once_and_a_chip_removes_its_part(play, page, stock, maker):
    sent = []
    page.on("request", lambda r: r.url.endswith("/chat/say") and sent.append(parse_qs(r.post_data)))
    page.goto(f"/browse/?q={maker}+rug")
    reply = play("under 100", {"type": "search", "refine": True, "max_price": 100})
    expect(reply.locator(".card-title")).to_have_text([f"{maker} wool rug"])
    reply = reply_to(page, reply.get_by_role("button", name=re.compile("Remove:.*100")).click)
    expect(reply.locator(".card-number")).to_have_text(["Number 1", "Number 2"])
    table = play("2 and 1", {"type": "compare", "refs": ["number 2", "number 1"]})
    expect(table.locator(".card-number")).to_have_text(["Number 2", "Number 1"])
    assert [each.get("page") for each in sent] == [[f"/browse/?q={maker}+rug"], None, None]
