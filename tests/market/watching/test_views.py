import pytest

from market.listings.models import Listing
from market.watching import services
from market.watching.alerts import raise_alerts
from market.watching.models import Alert, Favourite, SavedSearch
from tests.market.samples import PASSWORD, make_listing, make_user

pytestmark = pytest.mark.django_db

NEW = "/saved/searches/new/"


@pytest.fixture
def buyer(client):
    client.force_login(user := make_user("buyer"))
    return user


def test_a_favourite_is_kept_once_shown_while_public_and_removed(client, buyer):
    url = make_listing().get_absolute_url()
    client.post(f"{url}favourite/")
    assert 'aria-pressed="true"' in client.post(f"{url}favourite/", follow=True).text
    for status, shown in (("withdrawn", 0), ("sold", 1)):
        Listing.objects.update(status=status)
        assert len(client.get("/saved/").context["page"]) == shown
    client.post(f"{url}unfavourite/")
    assert not Favourite.objects.exists()


def test_signing_up_finishes_a_favourite_once_and_no_link_makes_one(client):
    url = make_listing().get_absolute_url()
    sign_up = client.post(f"{url}favourite/").url.replace("/login/", "/signup/")
    page = client.post(sign_up, {"username": "new", "password1": PASSWORD}, follow=True)
    (finish, _), (shown, _) = page.redirect_chain
    assert shown == url and 'aria-pressed="true"' in page.text
    Favourite.objects.get().delete()
    for link in (finish, f"{url}favourite/", f"{url}favourite/?draft="):
        assert client.get(link).url == url
    assert not Favourite.objects.exists()


def test_signing_in_finishes_a_search_which_is_saved_once(client):
    make_user("buyer")
    asked = {"q": "<b>canoe", "max_price": "$80", "category": "boats"}
    login = client.post(NEW, asked)["Location"]
    page = client.post(login, {"login": "buyer", "password": PASSWORD}, follow=True)
    assert "You are watching: “&lt;b&gt;canoe”, in boats, up to $80" in page.text
    assert client.get(login, follow=True).redirect_chain[-1][0] == "/saved/searches/"
    client.post(NEW, asked)
    page = client.post(NEW, asked | {"max_price": "80.00", "sort": "newest"}, follow=True)
    assert "“&lt;b&gt;canoe”, in boats, up to $80" in page.text
    assert (
        "You are watching this search"
        in client.get(SavedSearch.objects.get().get_absolute_url()).text
    )


@pytest.mark.parametrize(
    "bad", [{"max_price": "lots"}, {"min_price": "9", "max_price": "1"}, {"condition": "\x00"}]
)
def test_a_bad_search_is_refused_with_its_words_kept(client, buyer, bad):
    page = client.post(NEW, {"q": "canoe", **bad})
    assert page.status_code == 400 and 'value="canoe"' in page.text and "error" in page.text
    assert not SavedSearch.objects.exists()


def test_the_limits_are_stated(client, buyer, monkeypatch):
    monkeypatch.setattr(services, "MAX_SEARCHES", 1)
    monkeypatch.setattr(services, "MAX_FAVOURITES", 1)
    for word in ("canoe", "kayak"):
        search = client.post(NEW, {"q": word})
        kept = client.post(f"{make_listing(word).get_absolute_url()}favourite/", follow=True)
    assert "You can keep 1 saved" in search.text and "You can keep 1 favourites" in kept.text
    assert SavedSearch.objects.count() == Favourite.objects.count() == 1


def test_an_alert_is_counted_until_seen_and_goes_with_its_search(client, buyer):
    client.post(NEW, {"q": "canoe", "max_price": "0"})
    make_listing("Red canoe", "0")
    make_listing("Blue canoe", "1")
    raise_alerts()
    assert '1<span class="visually-hidden"> new alert<' in client.get("/").text
    page = client.get("/saved/alerts/").text
    assert "Red canoe" in page and ">New</span>" in page and "new alert" not in page
    client.post(f"/saved/searches/{SavedSearch.objects.get().pk}/delete/")
    assert not Alert.objects.exists()
