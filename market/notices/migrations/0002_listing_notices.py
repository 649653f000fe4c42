from django.apps.registry import Apps
from django.db import migrations, models

KINDS_BEFORE = 5


def keep_silence(apps: Apps, schema_editor: object) -> None:
    """Whoever stopped all notices gets none of the new kind either."""
    opt_out = apps.get_model("notices", "OptOut")
    counts = opt_out.objects.values_list("user").annotate(count=models.Count("kind"))
    silent = counts.filter(count=KINDS_BEFORE)
    opt_out.objects.bulk_create(opt_out(user_id=user, kind="listings") for user, _ in silent)


class Migration(migrations.Migration):
    dependencies = [
        ("notices", "0001_initial"),
    ]

    operations = [
        migrations.AlterField(
            model_name="mail",
            name="kind",
            field=models.CharField(
                blank=True,
                choices=[
                    ("orders", "Orders"),
                    ("offers", "Offers"),
                    ("messages", "Messages"),
                    ("alerts", "Alerts"),
                    ("listings", "Listings"),
                    ("moderation", "Moderation"),
                ],
                max_length=12,
            ),
        ),
        migrations.AlterField(
            model_name="optout",
            name="kind",
            field=models.CharField(
                choices=[
                    ("orders", "Orders"),
                    ("offers", "Offers"),
                    ("messages", "Messages"),
                    ("alerts", "Alerts"),
                    ("listings", "Listings"),
                    ("moderation", "Moderation"),
                ],
                max_length=12,
            ),
        ),
        migrations.RunPython(keep_silence, migrations.RunPython.noop),
    ]
