"""An account, from signing up to leaving."""

import io
import zipfile

from e2e.support.accounts import Account, is_signed_in, sign_in
from e2e.support.goods import brand


def test_a_member_signs_out_and_in(deployment, buyer, visitor):
    wrong = sign_in(visitor, Account(buyer.account.username, "not their password"))
    assert wrong.html.select("main [role=alert]")
    assert not is_signed_in(visitor)
    home = sign_in(visitor, buyer.account)
    assert buyer.account.username in home.html.select_one(".menu").get_text()
    cookie = next(each for each in visitor.cookies.jar if each.name == "sessionid")
    assert cookie.has_nonstandard_attr("HttpOnly")
    assert cookie.secure == deployment.url.startswith("https:"), "Check PARLEY_PUBLIC_URL."
    visitor.press(home, "Sign out")
    assert not is_signed_in(visitor)


def test_a_taken_name_and_a_weak_password_are_explained(buyer, visitor):
    name = buyer.account.username
    page = visitor.press("/accounts/signup/", "Sign up", username=name, password1="1234")
    assert "is taken" in page.text and "too short" in page.text
    assert page.html.select_one("[name=username]")["value"] == name
    assert not is_signed_in(visitor)


def test_someone_who_leaves_takes_their_data_and_leaves_nothing_for_sale(accounts, visitor):
    leaver, maker = accounts.sign_up("leaver"), brand()
    listing = leaver.post("/listings", {"title": f"{maker} vase", "price": 9, "publish": True})
    download = leaver.press("/accounts/data/", "Download my data").response
    with zipfile.ZipFile(io.BytesIO(download.content)) as archive:
        assert any(maker.encode() in archive.read(name) for name in archive.namelist())

    leave = ("/accounts/delete/", "Delete my account for good")
    assert "not your password" in leaver.press(*leave, password="a wrong one").text
    assert "Your account is deleted." in leaver.press(*leave, password=leaver.account.password).text
    assert visitor.open(listing["url"]).status == 404
    assert listing["id"] not in [
        each["id"] for each in visitor.get("/listings", q=maker)["results"]
    ]
    assert leaver.get("/me", expect=401)["code"] == "unauthenticated"
