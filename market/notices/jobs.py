from datetime import timedelta

from django.utils import timezone

from market.notices.models import Mail
from market.notices.sending import send_due
from market.notices.transports import mail_folder
from market.schedule import every

KEPT = timedelta(days=30)


@every(2, last=True)
def send_mail() -> None:
    while send_due():
        pass


@every(6 * 3600)
def forget_old_mail() -> None:
    oldest = timezone.now() - KEPT
    Mail.objects.filter(created_at__lt=oldest).exclude(state=Mail.State.WAITING).delete()
    for file in mail_folder().glob("*.eml"):
        if file.stat().st_mtime < oldest.timestamp():
            file.unlink(missing_ok=True)
