import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("content", "0005_appearance"),
    ]

    operations = [
        migrations.AddField(
            model_name="sitesettings",
            name="listing_days",
            field=models.PositiveSmallIntegerField(
                default=60,
                help_text="After this a listing expires, unless its seller renews it. They get a reminder and three days to do so, even if you shorten the period. With 0, nothing expires.",
                validators=[django.core.validators.MaxValueValidator(3650)],
                verbose_name="days on sale",
            ),
        ),
    ]
