from django.db import models


class Embedding(models.Model):
    """The meaning of a listing for sale. A trigger deletes it when the listing's text changes."""

    listing = models.OneToOneField("market.Listing", models.CASCADE, primary_key=True)
    title_checksum = models.BigIntegerField()
    vector = models.BinaryField()
    stamp = models.BigIntegerField(db_index=True)
    """Rises with every write, so that a worker can read only what is new to it."""

    def __str__(self) -> str:
        return f"Embedding of listing {self.pk}"
