from importlib import import_module

from django.apps import apps

from market.listings.attributes import standard
from market.listings.attributes.schema import Schema
from market.listings.models import Attribute, Category, Listing
from tests.market.samples import make_listing


def shown():
    return [fact.text for fact in Schema.read().facts(Listing.objects.get())]


def test_a_change_that_hides_values_asks_first_and_can_be_undone(admin_client, cars):
    van = make_listing("Van", category=cars, attributes={"fuel": "Diesel"})
    url = f"/admin/market/attribute/{Attribute.objects.get(key='fuel').pk}/change/"
    form = {"name": "Fuel", "kind": "choice", "categories": [cars.pk], "position": 1}
    assert "hide_values" not in admin_client.get(url).text
    for change in (
        {"choices": "Petrol"},
        {"kind": "year"},
        {"choices": "Diesel", "categories": []},
    ):
        assert "1 in all: Fuel: Diesel (1)" in admin_client.post(url, form | change).text
    assert "is there twice" in admin_client.post(url, form | {"choices": "A\nB = a"}).text
    assert shown() == ["Diesel"]
    admin_client.post(url, form | {"choices": "Petrol", "hide_values": "on"})
    assert shown() == []
    admin_client.post(url, form | {"choices": "Derv = Diesel"})
    assert shown() == ["Derv"]
    assert Listing.objects.get().updated_at > van.updated_at
    assert "Fuel: Diesel (1)" in admin_client.get(url.replace("change", "delete")).text


def test_categories_have_two_levels_and_a_deleted_one_leaves_to_its_parent(admin_client, cars):
    make_listing("Van", category=cars, attributes={"year": "2009", "fuel": "Diesel"})
    url, other = "/admin/market/category/{}/{}/".format, Category.objects.create(name="B", slug="b")
    moved = {"name": "Moved", "slug": "moved", "parent": other.pk}
    assert "only two levels" in admin_client.post(url(cars.parent_id, "change"), moved).text
    assert "Year: 2009 (1)" in admin_client.post(url(cars.pk, "change"), moved).text
    assert "1 in all: Fuel: Diesel" in admin_client.get(url(cars.pk, "delete")).text
    admin_client.post(url(cars.pk, "delete"), {"post": "yes"})
    assert (Listing.objects.get().category, shown()) == (cars.parent, ["2009"])


def test_the_standard_categories_are_added_around_the_operators_own(admin_client):
    own = Category.objects.create(name="cars", slug="mine")
    page = admin_client.post("/admin/market/category/standard/", follow=True).text
    assert page.index(">Tools<") < page.index(">Vehicles<") < page.index("Vehicles › Motorcycles")
    assert list(Category.objects.filter(name__iexact="cars", parent=None, attributes=None)) == [own]


def test_the_migration_gives_fields_only_to_well_known_categories(db):
    for name in ("Bicycles", "Stamps"):
        Category.objects.create(name=name, slug=name)
    before = list(Category.objects.values())
    import_module("market.migrations.0008_standard_fields").give_standard_fields(apps, None)
    assert list(Category.objects.values()) == before
    assert list(Attribute.objects.values_list("categories__name", "key")) == [
        ("Bicycles", key) for key in ("brand", "frame-size", "wheel-size")
    ]


def test_the_migration_does_not_follow_the_shipped_fields(db, monkeypatch):
    monkeypatch.setattr(standard, "CATEGORIES", {})
    monkeypatch.setattr(standard, "_MAKES", "Trabant")
    Category.objects.create(name="Autos", slug="autos")
    import_module("market.migrations.0008_standard_fields").give_standard_fields(apps, None)
    assert Attribute.objects.get(key="make").choices.startswith("Acura\nAlfa Romeo\n")
