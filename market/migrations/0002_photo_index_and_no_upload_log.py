from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("market", "0001_initial"),
    ]

    operations = [
        migrations.DeleteModel(
            name="Upload",
        ),
        migrations.AlterField(
            model_name="photo",
            name="image",
            field=models.FileField(db_index=True, upload_to=""),
        ),
    ]
