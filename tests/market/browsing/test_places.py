"""Distance on the browse page, in the API and in saved searches."""

import pytest

from market.accounts.models import Visitor
from market.accounts.visitors import remembered_place
from market.watching.alerts import raise_alerts
from market.watching.models import Alert, SavedSearch
from tests.market.samples import PASSWORD, make_listing, make_user

pytestmark = pytest.mark.django_db

NEW = "/saved/searches/new/"


@pytest.fixture(autouse=True)
def lamps():
    for place in ("Berkeley, CA", "San Jose", "my shed", "Oakland - Rockridge", "Oakland, CA"):
        make_listing(f"{place} lamp", pickup_place=place)


def cards(page):
    return [
        (card.listing.town, card.distance.replace("\xa0", " ")) for card in page.context["matches"]
    ]


def test_the_page_narrows_sorts_and_shows_the_distance(client, settings):
    page = client.get("/browse/?q=lamp&near=berkeley&sort=distance")
    assert cards(page) == [("Berkeley, CA", "under 1 mi"), *[("Oakland, CA", "5 mi")] * 2]
    assert "5\xa0mi away" in page.text and "Near Berkeley, CA" in page.text
    assert len(cards(client.get("/browse/?near=oakland&radius_km=0"))) == 2
    settings.PARLEY_CURRENCY = "EUR"
    page = client.get("/browse/?near=berkeley&radius_km=77&sort=distance")
    assert cards(page)[-1] == ("San Jose, CA", "68 km")
    assert '<option value="77" selected>Within 77\xa0km' in page.text


def test_an_unknown_place_is_said_and_cannot_be_watched(client):
    page = client.get("/browse/?near=Atlantis+Mall")
    assert len(cards(page)) == 5
    assert "“<bdi>Atlantis Mall</bdi>”, so it was left out" in page.text
    assert "Watch this search" not in page.text
    assert 'href="/browse/?place=my+shed"' in client.get("/browse/?near=my+shed").text
    client.force_login(make_user("buyer"))
    page = client.post(NEW, {"q": "lamp", "near": "Atlantis Mall"})
    assert page.status_code == 400 and 'value="Atlantis Mall"' in page.text
    assert "We know no town" in page.text and not SavedSearch.objects.exists()


def test_a_remembered_place_measures_and_sorts_but_hides_nothing(client):
    assert "give your town or postcode" in client.get("/browse/?sort=distance").text
    assert not Visitor.objects.exists()
    client.get("/browse/?near=San+Jose")
    page = client.get("/browse/?sort=distance")
    assert "Distances are from <bdi>San Jose, CA" in page.text
    assert [away for _, away in cards(page)] == ["under 1 mi", "38 mi", "38 mi", "42 mi", ""]
    page = client.post("/places/forget/", {"next": "/browse/"}, follow=True)
    assert {away for _, away in cards(page)} == {""}


def test_the_place_is_kept_through_signing_in_and_no_other_site_sets_it(client):
    visitor = Visitor.objects.create(user=make_user("buyer"), place="Reno, NV")
    client.get("/browse/?near=94618")
    client.get("/browse/?near=Boston", headers={"Sec-Fetch-Site": "cross-site"})
    client.post("/accounts/login/", {"login": "buyer", "password": PASSWORD})
    visitor.refresh_from_db()
    assert remembered_place(visitor) == "Oakland, CA 94618"


def test_the_browsers_position_gives_a_town_and_is_not_stored(client):
    def ask(latitude, longitude):
        return client.post("/places/here/", {"latitude": latitude, "longitude": longitude})

    assert ask(37.87, -122.27).json() == {"place": "Berkeley, CA"}
    assert [ask(0, -30).status_code, ask("nan", 0).status_code] == [404, 400]
    assert not Visitor.objects.exists()


@pytest.mark.parametrize("field", ["near", "pickup_place"])
def test_both_fields_get_suggestions(client, field):
    assert client.get("/places/", {field: "richm"}).text.startswith('<option value="Richmond, CA">')


def test_the_api_gives_kilometres(client):
    def found(query):
        results = client.get(f"/api/v1/listings?{query}").json()["results"]
        return [(card["town"], card["distance_km"]) for card in results]

    assert found("near=Berkeley&sort=distance") == [
        ("Berkeley, CA", 0),
        *[("Oakland, CA", 7.6)] * 2,
    ]
    assert len(found("near=Berkeley&radius_km=100")) == 4
    assert len(found("near=Berkeley&near=San+Jose&radius_km=0")) == 2
    assert {km for _, km in found("q=lamp")} == {None}


@pytest.mark.parametrize(
    ("query", "parameter"),
    [("near=Atlantis+Mall", "near"), ("sort=distance", "sort"), ("radius_km=nan", "radius_km")],
)
def test_the_api_refuses_what_it_cannot_apply(client, query, parameter):
    response = client.get(f"/api/v1/listings?{query}")
    assert (response.status_code, response.json()["parameter"]) == (400, parameter)


def test_a_saved_search_keeps_the_town_that_was_meant(client):
    client.force_login(make_user("buyer"))
    client.post(NEW, {"q": "kayak", "near": "richmond", "radius_km": "16"})
    saved = SavedSearch.objects.get()
    assert saved.label == "“kayak”, within 10\xa0mi of Richmond, CA"
    for address in (saved.get_absolute_url(), "/browse/?q=kayak&near=richmond&radius_km=16"):
        assert "You are watching this search" in client.get(address).text
    for place in ("Berkeley", "San Jose", "my shed", *["Richmond, VA"] * 9):
        make_listing("Kayak", pickup_place=place)
    raise_alerts()
    assert [alert.listing.town for alert in Alert.objects.all()] == ["Berkeley, CA"]
