"""How many files one sender may upload. Bad ones count too, since reading them costs as much."""

import math
from datetime import timedelta

from django.utils import timezone

from market.errors import TooFast
from market.models import Upload

MAX_PER_HOUR = 200
HOUR = timedelta(hours=1)


def count_upload(*, sender: str) -> None:
    now = timezone.now()
    # Written before it is counted, so that simultaneous uploads cannot all pass.
    upload = Upload.objects.create(sender=sender)
    recent = Upload.objects.filter(sender=sender, created_at__gt=now - HOUR)
    if recent.count() > MAX_PER_HOUR:
        wait = recent.earliest("created_at").created_at + HOUR - now
        upload.delete()
        raise TooFast(
            f"You can upload {MAX_PER_HOUR} photos an hour. "
            f"Try again in {math.ceil(wait.total_seconds() / 60)} min.",
            wait=wait,
        )


def forget_old_uploads() -> None:
    Upload.objects.filter(created_at__lte=timezone.now() - HOUR).delete()
