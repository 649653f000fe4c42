from django.db import models


class Opening(models.Model):
    """Marks a store that was served or imported into, which never gets the demo catalog."""

    at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Opened {self.at:%Y-%m-%d}"
