import pytest

from market.accounts.models import Visitor
from market.listings.models import Photo
from market.look import change_look, get_look
from tests.market.samples import PASSWORD, make_user, upload

pytestmark = pytest.mark.django_db


@pytest.fixture
def anonymous(client):
    client.post("/sell/", {"photos": upload()})
    visitor = Visitor.objects.get()
    change_look(visitor=visitor, texts={"logo": "My corner"})
    return visitor


def sign_in(client, name):
    make_user(name)
    return client.post("/accounts/login/", {"login": name, "password": PASSWORD}, follow=True)


def test_reading_pages_stores_nothing(client):
    client.get("/")
    client.get("/sell/")
    assert not Visitor.objects.exists()
    assert "sessionid" not in client.cookies


def test_signing_in_keeps_the_visitor(client, anonymous):
    assert "My corner" in sign_in(client, "sam").text
    assert Visitor.objects.get(user__username="sam") == anonymous


def test_an_account_with_a_visitor_takes_over_the_rows_and_the_look(client, anonymous):
    known = Visitor.objects.create(user=make_user("sam"), look={"mode": "dark"})
    sign_in(client, "sam")
    look = get_look(Visitor.objects.get())
    assert Photo.objects.get().uploader == known
    assert (look.mode, look.texts["logo"]) == ("dark", "My corner")


def test_signing_out_starts_afresh(client, anonymous):
    sign_in(client, "sam")
    assert "My corner" not in client.post("/accounts/logout/", follow=True).text
    assert "My corner" not in sign_in(client, "kim").text
