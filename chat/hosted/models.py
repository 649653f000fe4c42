from django.db import models


class ServiceState(models.Model):
    """What all workers know about a model, a group of models or the account. See `parking`."""

    fingerprint = models.CharField(max_length=64, primary_key=True)
    """A hash of the URL, key and scope, so that changing a setting starts afresh."""
    parked_until = models.DateTimeField(null=True, blank=True)
    """Once past, it stays until a probe succeeds."""
    probing_until = models.DateTimeField(null=True, blank=True)
    """When the message that is probing loses its turn, should its worker die."""
    reason = models.CharField(max_length=400, blank=True)
    alert = models.BooleanField(default=False)
    failures = models.PositiveIntegerField(default=0)
    """Failures in a row, in which those that arrive during a park do not count."""
    refused = models.JSONField(default=dict, blank=True)
    """Request features that this model turned down, each with the epoch of its next try."""

    def __str__(self) -> str:
        return f"Hosted service {self.fingerprint[:8]}"


class Tally(models.Model):
    """One day's calls: by the site, to a model, for a visitor or for an address."""

    day = models.DateField()
    key = models.CharField(max_length=80)
    calls = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["day", "key"], name="one_tally_a_day")]

    def __str__(self) -> str:
        return f"{self.calls} calls on {self.day}"


class Quota(models.Model):
    """OpenRouter's own count of the account's free calls today."""

    fingerprint = models.CharField(max_length=64, primary_key=True)
    used = models.PositiveIntegerField()
    limit = models.PositiveIntegerField()
    remaining = models.PositiveIntegerField()
    checked_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.used} of {self.limit} free calls"
