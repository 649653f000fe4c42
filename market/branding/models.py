from django.db import models


class Picture(models.Model):
    """A small PNG. In the database, it changes with the settings that name its version."""

    class Name(models.TextChoices):
        LOGO = "logo"
        ICON = "icon"
        LARGE_ICON = "large-icon"

    name = models.CharField(max_length=12, choices=Name, primary_key=True)
    png = models.BinaryField()

    def __str__(self) -> str:
        return self.name
