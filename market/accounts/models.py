"""Who is using the site. A table keeps the app label that it was made under."""

from typing import ClassVar

from django.conf import settings
from django.contrib.sessions.base_session import AbstractBaseSession
from django.db import models
from django.db.models import F, Q

from market.models import new_token
from market.places import MAX_TOWN


class Session(AbstractBaseSession):
    """Knows whose it is, so that a ban or a deletion can end it."""

    account_id = models.BigIntegerField(null=True, db_index=True)


class Visitor(models.Model):
    """Someone using the site, signed in or not."""

    token = models.CharField(max_length=64, unique=True, default=new_token, editable=False)
    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="visitor"
    )
    look = models.JSONField(default=dict, blank=True)
    look_history = models.JSONField(default=list, blank=True)
    look_undone = models.JSONField(default=list, blank=True)
    """The looks that redo brings back, the next one last."""
    place = models.CharField(max_length=MAX_TOWN, blank=True)
    """The town or postcode that they search from."""
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        app_label = "market"

    def __str__(self) -> str:
        return f"Visitor {self.pk}"


class Block(models.Model):
    """Two people who neither write to each other nor trade, because one of them said so."""

    blocker = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    blocked = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        app_label = "inbox"
        constraints: ClassVar = [
            models.UniqueConstraint(fields=("blocker", "blocked"), name="block_once"),
            models.CheckConstraint(condition=~Q(blocker=F("blocked")), name="block_of_another"),
        ]

    def __str__(self) -> str:
        return f"Block {self.pk}"
