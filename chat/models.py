from django.db import models

from market.accounts.models import Visitor


class Turn(models.Model):
    """A message and its reply. Cards are stored as ids, so they always show today's facts."""

    visitor = models.ForeignKey(Visitor, models.CASCADE, related_name="turns")
    message = models.TextField()
    reply = models.TextField()
    help_spans = models.JSONField(default=list)
    """Where the operator's answers start and end in the reply. Only they may hold links."""
    tier = models.CharField(max_length=10)
    actions = models.JSONField(default=list)
    cards = models.JSONField(default=list)
    compared = models.JSONField(default=list)
    distances = models.JSONField(default=dict)
    """Kilometres to each card, by its id, after a search near a place."""
    buttons = models.JSONField(default=list)
    screen = models.JSONField(default=dict)
    """What the next message may point at: a `chat.actions.state.Screen`."""
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Turn {self.pk}"
