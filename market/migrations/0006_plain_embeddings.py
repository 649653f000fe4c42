from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("market", "0005_three_decimals"),
    ]

    operations = [
        migrations.RemoveField(model_name="embedding", name="stamp"),
        migrations.RemoveField(model_name="embedding", name="title_checksum"),
        # Made by the triggers' installer, and derived from the listings.
        migrations.RunSQL(
            ["DROP TABLE IF EXISTS market_words", "DROP TABLE IF EXISTS market_unembedded"],
            migrations.RunSQL.noop,
        ),
    ]
