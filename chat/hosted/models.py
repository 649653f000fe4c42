from django.db import models


class ServiceState(models.Model):
    """What all workers know about the hosted service. `chat.hosted.parking` changes it."""

    fingerprint = models.CharField(max_length=64, primary_key=True)
    """A hash of the URL, key and model, so that changing any of them starts afresh."""
    parked_until = models.DateTimeField(null=True, blank=True)
    reason = models.CharField(max_length=400, blank=True)
    failures = models.PositiveIntegerField(default=0)
    """Failed messages since the last good reply."""
    refused = models.JSONField(default=dict, blank=True)
    """Request features that this service turned down, each with the epoch of its next try."""

    def __str__(self) -> str:
        return f"Hosted service {self.fingerprint[:8]}"
