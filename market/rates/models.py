from django.db import models

MAX_KEY = 100


class RateWindow(models.Model):
    """How many requests of one kind a sender has made in the time that ends at `closes_at`."""

    key = models.CharField(max_length=MAX_KEY, primary_key=True)
    closes_at = models.DateTimeField(db_index=True)
    count = models.PositiveIntegerField(default=1)

    def __str__(self) -> str:
        return self.key
