"""Holds its own copy of the shipped fields, so that it gives the same result as those change."""

from typing import Any

from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations

_MAKES = """Acura, Alfa Romeo, Audi, BMW, Buick, Cadillac, Chevrolet = Chevy, Chrysler,
Citroën = Citroen, Dacia, Dodge, Ducati, Ferrari, Fiat, Ford, GMC, Harley-Davidson = Harley, Honda,
Hyundai, Infiniti, Jaguar, Jeep, Kawasaki, Kia, Land Rover = Range Rover, Lexus, Lincoln, Mazda,
Mercedes-Benz = Mercedes, Mini Cooper, Mitsubishi, Nissan, Opel, Peugeot, Pontiac, Porsche, Ram,
Renault, Saab, Saturn, Scion, Škoda = Skoda, Subaru, Suzuki, Tesla, Toyota, Triumph, Vauxhall,
Volkswagen = VW, Volvo, Yamaha, Other"""
_SIZES = """XS = Extra small, X-Small
S = Small
M = Medium
L = Large
XL = Extra large, X-Large
XXL = 2XL, XX-Large
3XL = XXXL"""
_KEYS = {
    "clothing, clothes, apparel, fashion": "size brand",
    "electronics, tech": "brand screen-size ram storage",
    "computers, laptops": "brand screen-size ram storage",
    "phones, cell phones, mobile phones, smartphones": "brand storage",
    "furniture": "width depth height",
    "garden": "brand",
    "kids, toys": "brand",
    "kitchen, appliances": "brand",
    "music, instruments": "brand",
    "shoes, footwear": "shoe-size brand",
    "sports": "brand",
    "bikes, bicycles": "brand frame-size wheel-size",
    "tools": "brand",
    "vehicles": "make model year mileage",
    "cars, autos, trucks, cars & trucks": "make model year mileage transmission fuel",
    "motorcycles, motorbikes": "make model year mileage engine-size",
}
"""The fields of a category that has one of these names."""


def give_standard_fields(apps: Apps, schema_editor: object) -> None:
    """To the categories with well-known names. No category or listing is changed."""
    attributes, shipped = apps.get_model("market", "Attribute").objects, _fields()
    keys = {
        name.removesuffix("s"): own for names, own in _KEYS.items() for name in names.split(", ")
    }
    for category in apps.get_model("market", "Category").objects.order_by("pk"):
        for key in keys.get(category.name.casefold().removesuffix("s"), "").split():
            category.attributes.add(attributes.get_or_create(key=key, defaults=shipped[key])[0])


def _fields() -> dict[str, dict[str, Any]]:
    """By key, in the units of the country whose currency the store has."""
    distance = "miles" if settings.PARLEY_CURRENCY in ("USD", "GBP") else "km"
    length = "in" if settings.PARLEY_CURRENCY == "USD" else "cm"
    makes = "\n".join(make.strip() for make in _MAKES.split(","))
    fields = {
        "make": _choice("Make", makes),
        "model": {"name": "Model", "kind": "text"},
        "year": {"name": "Year", "kind": "year"},
        "mileage": _number(
            "Mileage", distance, "miles, mile, mi, km, kms, odometer, clock", 1000, 999_999
        ),
        "transmission": _choice("Transmission", "Automatic\nManual = Stick shift", "gearbox"),
        "fuel": _choice("Fuel", "Gasoline = Petrol\nDiesel\nHybrid\nElectric"),
        "engine-size": _number("Engine size", "cc", "engine", 49, 2500),
        "size": _choice("Size", _SIZES),
        "shoe-size": _number("Shoe size", "", "size", 1, 50),
        "brand": {"name": "Brand", "kind": "text", "other_names": "manufacturer"},
        "frame-size": _number("Frame size", "cm", "frame", 33, 66),
        "wheel-size": _number("Wheel size", "in", "wheel, wheels", 20, 29),
        "screen-size": _number("Screen size", "in", "screen, display, monitor, TV", 7, 100),
        "ram": _number("RAM", "GB", "memory", 1, 32),
        "storage": _number("Storage", "GB", "SSD, HDD, disk", 16, 100_000),
        "width": _number("Width", length, "wide, wider"),
        "depth": _number("Depth", length, "deep"),
        "height": _number("Height", length, "high, tall, taller"),
    }
    return {key: each | {"position": 10 * n} for n, (key, each) in enumerate(fields.items(), 1)}


def _choice(name: str, choices: str, other_names: str = "") -> dict[str, Any]:
    return {"name": name, "kind": "choice", "choices": choices, "other_names": other_names}


def _number(
    name: str, unit: str, other_names: str, low: int | None = None, high: int | None = None
) -> dict[str, Any]:
    usual = {"usual_from": low, "usual_to": high}
    return {"name": name, "kind": "number", "unit": unit, "other_names": other_names, **usual}


class Migration(migrations.Migration):
    dependencies = [("market", "0007_subcategories_and_fields")]

    operations = [migrations.RunPython(give_standard_fields, migrations.RunPython.noop)]
