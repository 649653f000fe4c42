"""A whole deal between two people, each in a browser."""

import re

from playwright.sync_api import expect

from e2e.support.browsing import PHONE, say
from e2e.support.goods import brand


def press(main, label):
    main.get_by_role("button", name=label).click()


def open_from_header(page, title):
    page.reload()
    page.get_by_role("link", name=re.compile(r"^Orders 1 waiting for you")).first.click()
    page.get_by_role("main").get_by_role("link", name=title).click()


def test_from_sell_my_bike_to_reviews(new_page, sign_up):
    title = f"{brand()} tandem bike"
    seller_page, buyer_page = new_page(), new_page(**PHONE)
    seller, buyer = seller_page.get_by_role("main"), buyer_page.get_by_role("main")

    seller_page.goto("/")
    say(seller_page, "sell my bike")
    expect(seller.get_by_label("Title")).to_have_value("Bike")
    seller.get_by_label("Title").fill(title)
    seller.get_by_label(re.compile("^Price")).fill("200")
    seller.get_by_label(re.compile("^Shipping")).fill("15")
    press(seller, "Publish")
    sign_up(seller_page, "seller")
    press(seller, "Publish")
    expect(seller.get_by_role("heading", name=title)).to_be_visible()
    listing_url = seller_page.url
    seller_page.locator(".menu summary").click()
    seller_page.get_by_role("link", name="Getting paid").click()
    seller.get_by_label("Payment instructions").fill("Account 12-34-56")
    press(seller, "Save")
    expect(seller).to_contain_text("Saved.")

    buyer_page.goto(listing_url)
    say(buyer_page, "ask the seller if it has a bell")
    expect(buyer.get_by_role("textbox")).to_have_value(re.compile("whether it has a bell"))
    say(buyer_page, "offer 150 for it")
    expect(buyer.get_by_label("Your offer")).to_have_value("150")
    press(buyer, "Send offer")
    sign_up(buyer_page, "buyer")
    expect(buyer.get_by_label("Your offer")).to_have_value("150")
    press(buyer, "Send offer")
    expect(buyer).to_contain_text("Your offer is sent.")

    open_from_header(seller_page, title)
    seller.get_by_label("Your price").fill("175")
    press(seller, "Send counter-offer")
    expect(seller).to_contain_text(re.compile(r"You offered \D*175"))

    open_from_header(buyer_page, title)
    press(buyer, re.compile(r"Accept \D*175"))
    expect(buyer).to_contain_text("Your agreed price")
    buyer.get_by_label(re.compile(r"Have it shipped: \D*190")).check()
    buyer.get_by_label("Shipping address").fill("1 Elm Row\nOld Town")
    buyer.get_by_label("payment instructions").check()
    press(buyer, "Confirm order")
    expect(buyer).to_contain_text("Waiting for the seller to accept")
    expect(buyer).not_to_contain_text("12-34-56")

    open_from_header(seller_page, title)
    expect(seller).to_contain_text("1 Elm Row")
    press(seller, "Accept order")
    press(seller, "Mark shipped")
    expect(seller).to_contain_text("Waiting for the buyer")

    open_from_header(buyer_page, title)
    expect(buyer).to_contain_text("Account 12-34-56")
    expect(buyer.locator(".total")).to_contain_text("190")
    assert buyer_page.evaluate("document.documentElement.scrollWidth <= screen.width")
    press(buyer, "I have received it")
    buyer.get_by_role("radio", name="4 stars").check()
    buyer.get_by_label("Your review").fill("Well packed.")
    press(buyer, "Send review")
    expect(buyer).to_contain_text("Thank you")

    seller_page.reload()
    expect(seller).to_contain_text("has reviewed you")
    expect(seller).not_to_contain_text("Well packed.")
    seller.get_by_role("radio", name="5 stars").check()
    seller.get_by_label("Your review").fill("Paid at once.")
    press(seller, "Send review")
    expect(seller).to_contain_text("Well packed.")

    buyer_page.reload()
    expect(buyer).to_contain_text("Paid at once.")
    buyer_page.goto(listing_url)
    expect(buyer).to_contain_text("This has found a new home.")
    buyer.get_by_role("link", name="seller-").first.click()
    expect(buyer).to_contain_text("4.0")
    expect(buyer).to_contain_text("Well packed.")
