from typing import Any

from django.db import migrations

from market.safety.addresses import mailbox_digest


def cover_addresses(apps: Any, schema_editor: Any) -> None:
    known = apps.get_model("account", "EmailAddress").objects
    banned = apps.get_model("moderation", "BannedAddress").objects
    for ban in apps.get_model("moderation", "Ban").objects.select_related("person"):
        own = known.filter(user=ban.person).values_list("email", flat=True)
        for address in {each.lower() for each in (ban.person.email, *own) if each}:
            if not known.filter(email=address, verified=True).exclude(user=ban.person).exists():
                banned.create(decision_id=ban.decision_id, digest=mailbox_digest(address))


class Migration(migrations.Migration):
    dependencies = [
        ("account", "0009_emailaddress_unique_primary_email"),
        ("moderation", "0003_holds_and_banned_addresses"),
    ]

    operations = [migrations.RunPython(cover_addresses, migrations.RunPython.noop)]
