import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("market", "0008_standard_fields"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="ViewCount",
            fields=[
                (
                    "listing",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="market.listing",
                    ),
                ),
                ("count", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.AddField(
            model_name="listing",
            name="is_featured",
            field=models.BooleanField(
                default=False,
                help_text="It is shown first on the home page, and marked so.",
                verbose_name="featured",
            ),
        ),
        migrations.AddField(
            model_name="listing",
            name="reminded_at",
            field=models.DateTimeField(blank=True, editable=False, null=True),
        ),
        migrations.AddField(
            model_name="listing",
            name="renewed_at",
            field=models.DateTimeField(default=django.utils.timezone.now, editable=False),
        ),
        migrations.AlterField(
            model_name="listing",
            name="status",
            field=models.CharField(
                choices=[
                    ("draft", "Draft"),
                    ("active", "For sale"),
                    ("reserved", "Reserved"),
                    ("sold", "Sold"),
                    ("withdrawn", "Withdrawn"),
                    ("expired", "Expired"),
                    ("removed", "Removed by a moderator"),
                ],
                default="active",
                max_length=12,
            ),
        ),
        migrations.AddIndex(
            model_name="listing",
            index=models.Index(
                condition=models.Q(("is_featured", True)), fields=["id"], name="listing_featured"
            ),
        ),
    ]
