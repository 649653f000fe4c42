import hashlib
import json
import re
from collections.abc import Iterable

from django.utils import timezone

from market.content.models import Page
from market.content.queries import site_settings
from market.membership.models import Invitation

# Mail servers read quotes, "%", "!" and "=?" as ways to deliver somewhere else.
_PLAIN_MAILBOX = re.compile(r"[a-z0-9._+'-]+")


def pages_to_agree_to() -> list[Page]:
    return list(Page.objects.filter(is_published=True, needs_consent=True))


def digest_of(pages: Iterable[Page]) -> str:
    texts = [(page.title, page.body) for page in pages]
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()


def admits_address(email: str) -> bool:
    mailbox, _, domain = email.lower().rpartition("@")
    domains = site_settings().email_domains.split()
    return domain in domains and bool(_PLAIN_MAILBOX.fullmatch(mailbox))


def live_invitation(token: str) -> Invitation | None:
    if not token.isprintable():
        return None
    live = Invitation.objects.filter(uses_left__gt=0, expires_at__gt=timezone.now())
    found = live.filter(token=token).first()
    # The operator may have taken its domain off the list since.
    return None if found and found.was_requested and not admits_address(found.email) else found
