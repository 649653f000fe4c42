from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("moderation", "0001_initial"),
    ]

    operations = [
        migrations.AlterField(
            model_name="removal",
            name="status_before",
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
                max_length=12,
            ),
        ),
    ]
