from django.db import models

from market.accounts.models import Visitor


class Span(models.TextChoices):
    MINUTE = "minute"
    HOUR = "hour"
    DAY = "day"
    EVER = "ever"


class Count(models.Model):
    """A sum over one span of time, so the table's size does not depend on the traffic."""

    span = models.CharField(max_length=6, choices=Span)
    start = models.BigIntegerField()
    """Seconds since the epoch; 0 for `EVER`."""
    name = models.CharField(max_length=20)
    tier = models.CharField(max_length=20, blank=True)
    label = models.CharField(max_length=100, blank=True)
    value = models.BigIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["span", "start", "name", "tier", "label"], name="one_count_per_span"
            )
        ]

    def __str__(self) -> str:
        return f"{self.name} {self.tier} {self.label}: {self.value}"


class UnclearMessage(models.Model):
    """A message that the chat did not understand: the only text that the monitor keeps."""

    visitor = models.ForeignKey(Visitor, models.CASCADE, related_name="unclear_messages")
    text = models.TextField()
    tier = models.CharField(max_length=20)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Unclear message {self.pk}"


class Priming(models.Model):
    source = models.CharField(max_length=20)
    seconds = models.FloatField()
    prefix_tokens = models.PositiveIntegerField()
    read_tokens = models.PositiveIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Priming {self.pk}"


class Heartbeat(models.Model):
    """One row: when a job runner, on any host, last showed that it is alive."""

    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Jobs ran at {self.at:%Y-%m-%d %H:%M}"
