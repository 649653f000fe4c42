import pytest
from django.core.management import call_command
from django.db import connection, migrations, models

from market.listings.models import Listing
from market.search import changes
from tests.market.samples import make_listing
from tests.market.search.finding import found


def plan(operation):
    migration = migrations.Migration("later", "market")
    migration.operations = [operation]
    return [(migration, False)]


@pytest.mark.django_db
def test_writes_that_bypass_django_count_at_once():
    make_listing("Oak desk")
    with connection.cursor() as cursor:
        cursor.execute("UPDATE market_listing SET title = 'Red kayak'")
        assert (found("desk"), found("kayak")) == ([], ["Red kayak"])
        cursor.execute("UPDATE market_listing SET status = 'sold'")
        assert found("kayak") == []
        cursor.execute("UPDATE market_listing SET status = 'active'")
        assert found("kayak") == ["Red kayak"]
        cursor.execute("DELETE FROM market_listing")
    assert found("kayak") == found() == []


@pytest.mark.django_db(transaction=True)
def test_the_index_outlives_a_migration_that_rebuilds_the_table():
    make_listing("Oak desk")
    old = Listing._meta.get_field("title")
    new = models.CharField(max_length=200)
    new.set_attributes_from_name("title")
    changes.lift_triggers(
        using="default", plan=plan(migrations.AlterField("listing", "title", new))
    )
    with connection.schema_editor() as editor:
        editor.alter_field(Listing, old, new)
        editor.alter_field(Listing, new, old)
    make_listing("Pine desk")
    call_command("migrate", verbosity=0)
    make_listing("Teak desk")
    assert sorted(found("desk")) == ["Oak desk", "Pine desk", "Teak desk"]


@pytest.mark.django_db(transaction=True)
def test_a_migration_of_another_table_does_not_have_the_catalog_read_again():
    make_listing("Oak desk")
    mark, _ = changes.changed_since(None)
    added = migrations.AddField("visitor", "note", models.TextField(default=""))
    changes.lift_triggers(using="default", plan=plan(added))
    changes.install(using="default")
    assert changes.changed_since(mark)[1] == []
