from datetime import datetime, timedelta

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from market.models import new_token

INVITATION_LIFE = timedelta(days=14)


def usual_expiry() -> datetime:
    return timezone.now() + INVITATION_LIFE


class Invitation(models.Model):
    """A link that lets someone sign up. It is deleted once it is used up or has expired."""

    token = models.CharField(max_length=64, unique=True, default=new_token, editable=False)
    email = models.EmailField(blank=True)
    """If there is one, the link is mailed to it, and so confirms it as the new account's."""
    uses_left = models.PositiveIntegerField("sign-ups left", default=1)
    was_requested = models.BooleanField("asked for", default=False, editable=False)
    """Its holder asked for it, by having an address at one of the site's domains."""
    expires_at = models.DateTimeField("expires", default=usual_expiry)

    def __str__(self) -> str:
        return f"Invitation {self.pk}"

    @property
    def path(self) -> str:
        return reverse("account_signup", query={"invitation": self.token})


class Terms(models.Model):
    """A page as it stood when someone agreed to it. Later edits of the page leave it alone."""

    digest = models.CharField(max_length=64, unique=True)
    title = models.CharField(max_length=80)
    body = models.TextField()

    class Meta:
        verbose_name_plural = "terms"

    def __str__(self) -> str:
        return self.title


class Consent(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    terms = models.ForeignKey(Terms, models.PROTECT, related_name="+")
    agreed_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Consent {self.pk}"
