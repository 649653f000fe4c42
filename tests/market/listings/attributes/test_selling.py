import io

from bs4 import BeautifulSoup
from django.core.management import call_command

from market.listings.attributes.services import add_category
from market.listings.models import Listing
from market.listings.services import stamp_of
from tests.market.api.calling import Agent
from tests.market.samples import make_listing, make_user

VAN = {"title": "Van", "price": "900"}


def facts(response):
    rows = BeautifulSoup(response.text, "html.parser").select(".facts > div")
    return {row.dt.text: row.dd.text for row in rows}


def test_the_form_saves_only_the_chosen_categorys_fields(client, cars):
    add_category(name="Clothing")
    client.force_login(make_user("seller"))
    typed = VAN | {"category": cars.pk, "field.mileage": "lots", "field.size": "huge"}
    assert list(client.post("/sell/", typed).context["form"].errors) == ["field.mileage"]
    typed |= {"field.mileage": "120k", "field.model": "<b>Transit", "title": "2009 Ford van"}
    shown = facts(client.post("/sell/", typed, follow=True))
    assert Listing.objects.get().attributes == {"model": "<b>Transit", "mileage": "120000 miles"}
    assert (shown["Model"], shown["Mileage"]) == ("<b>Transit", "120,000 miles")
    assert shown["Year"] == "2009 (from the text)"


def test_without_scripts_a_button_shows_the_fields_and_keeps_what_was_typed(client, cars):
    add_category(name="Clothing")
    typed = VAN | {"category": cars.pk, "field.brand": "Acme", "show_fields": ""}
    page = BeautifulSoup(client.post("/sell/", typed).text, "html.parser")
    shown = [label.text for label in page.select("[data-categories]:not([hidden]) label")]
    assert shown == ["Make", "Model", "Year", "Mileage (miles)", "Transmission", "Fuel"]
    assert page.select_one("[name='field.brand']")["value"] == "Acme"
    assert not Listing.objects.exists()


def test_an_older_tab_changes_only_the_fields_that_it_touched(client, cars):
    van = make_listing("Van", category=cars, attributes={"year": "2009", "model": "Transit"})
    client.force_login(van.seller)
    form = client.get(f"/listings/{van.pk}/edit/").context["form"]
    assert form["field.year"].value() == "2009"
    typed = VAN | {"opened": stamp_of(van), "category": cars.pk, "field.year": "2009"}
    Listing.objects.update(attributes=van.attributes | {"year": "2010", "fuel": "Diesel"})
    client.post(f"/listings/{van.pk}/edit/", typed | {"field.make": "Ford"})
    assert Listing.objects.get().attributes == {"year": "2010", "fuel": "Diesel", "make": "Ford"}


def test_the_api_lists_writes_and_reads_fields(cars):
    agent = Agent("seller")
    listed = agent.get("categories").json()["results"][1]
    assert (listed["parent"], listed["fields"][3]["unit"]) == ("vehicles", "miles")
    van = agent.post("listings", **VAN, category="cars", fields={"year": 2009, "mileage": "9k"})
    path = f"listings/{van.json()['id']}"
    changed = agent.patch(path, fields={"year": None, "make": "chevy"}).json()["fields"]
    assert [(it["key"], it["value"]) for it in changed] == [
        ("make", "Chevrolet"),
        ("mileage", "9000"),
    ]
    assert "year: It must be a year" in agent.patch(path, fields={"year": "old"}).json()["error"]
    assert "no such field" in agent.patch(path, fields={"size": "M"}).json()["error"]


def test_an_import_fills_fields_and_an_export_carries_them(cars, tmp_path):
    def run(seller):
        notes = io.StringIO()
        call_command("import_listings", file, seller=seller, stdout=notes, stderr=notes)
        own = Listing.objects.filter(seller__username=seller).order_by("pk")
        return notes.getvalue(), list(own.values_list("category__name", "attributes"))

    file = tmp_path / "stock.csv"
    file.write_text(
        "Title,Price,Category,Odometer (km),Year,Size\n"
        "Van,900,Vehicles > Cars,100000,2009,\n"
        'Coupe,800,Cars,"120,000 miles",old,n/a\n'
        "Coat,20,Clothes,,,medium\n"
        "Boots,30,Shoes,,,9.5\n"
    )
    notes, imported = run("shop")
    assert imported == [
        ("Cars", {"mileage": "62137 miles", "year": "2009"}),
        ("Cars", {"mileage": "120000 miles"}),
        ("Clothes", {"size": "M"}),
        ("Shoes", {"shoe-size": "9.5"}),
    ]
    assert "Row 3: Year was left out. It must be a year" in notes
    file.write_text("Title,Price,Mileage\nVan,900,70k\n")
    imported[0][1]["mileage"] = "70000 miles"
    assert run("shop")[1] == imported
    call_command("export_listings", file, seller="shop", stdout=io.StringIO())
    assert run("shop")[1] == run("heir")[1] == imported
