from django.apps.registry import Apps
from django.db import migrations

from market.listings.attributes.standard import standard_fields, standard_keys


def give_standard_fields(apps: Apps, schema_editor: object) -> None:
    """To the categories with well-known names. No category or listing is changed."""
    attributes, shipped = apps.get_model("market", "Attribute").objects, standard_fields()
    for category in apps.get_model("market", "Category").objects.order_by("pk"):
        for key in standard_keys(category.name):
            category.attributes.add(attributes.get_or_create(key=key, defaults=shipped[key])[0])


class Migration(migrations.Migration):
    dependencies = [("market", "0007_subcategories_and_fields")]

    operations = [migrations.RunPython(give_standard_fields, migrations.RunPython.noop)]
