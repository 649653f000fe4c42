from django.db import models


class Embedding(models.Model):
    """The meaning of a listing for sale. A trigger deletes it when the text or status changes."""

    listing = models.OneToOneField("market.Listing", models.CASCADE, primary_key=True)
    vector = models.BinaryField()

    def __str__(self) -> str:
        return f"Embedding of listing {self.pk}"
