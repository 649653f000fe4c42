"""An outbox row as an e-mail."""

from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime, parseaddr

from django.conf import settings
from django.core.mail.message import sanitize_address
from django.urls import reverse
from django.utils.crypto import salted_hmac

from market.content.queries import site_texts
from market.core.text import one_line
from market.notices.links import opt_out_path, origin_for
from market.notices.models import Mail

LONGEST_LINE = 998
# Folding a long List-Unsubscribe would encode it, and no mail program would read it then.
_POLICY = SMTP.clone(max_line_length=LONGEST_LINE)


def compose(mail: Mail) -> EmailMessage:
    """Raises ValueError for an address that cannot be written."""
    site = _as_text(site_texts()["logo"])
    name, sender = parseaddr(settings.DEFAULT_FROM_EMAIL)
    message = EmailMessage(_POLICY)
    message["From"] = Address(name or site, addr_spec=bare_address(sender))
    message["To"] = bare_address(mail.address)
    message["Subject"] = _as_text(mail.subject)
    message["Date"] = format_datetime(mail.created_at)
    message["Message-ID"] = f"<{unique_name(mail)}@{bare_address(sender).rpartition('@')[2]}>"
    message["Auto-Submitted"] = "auto-generated"
    text = mail.body
    if mail.user:
        origin = origin_for(mail.user)
        opt_out = origin + opt_out_path(mail.user, mail.kind)
        message["List-Unsubscribe"] = f"<{opt_out}>"
        message["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
        text = (
            f"Hello {mail.user.username},\n\n{mail.body}\n\n{origin}{mail.path}\n\n-- \n"
            f"{site}. Replies to this mail reach nobody.\n"
            f"Stop mail about {mail.kind}: {opt_out}\n"
            f"Choose what you get: {origin}{reverse('notices:preferences')}"
        )
    # In a file, a link should be there to copy. Not every server takes 8 bits, though.
    fits = max(map(len, text.encode().splitlines()), default=0) <= LONGEST_LINE
    if fits and (text.isascii() or not settings.EMAIL_HOST):
        message.set_content(text)
    else:
        message.policy = SMTP
        message.set_content(text, cte="quoted-printable")
        message.policy = _POLICY
    return message


def unique_name(mail: Mail) -> str:
    """The same at every attempt, so that a mailbox can drop a repeat."""
    return salted_hmac("mail", f"{mail.pk} {mail.created_at.isoformat()}").hexdigest()[:24]


def bare_address(text: str) -> str:
    address = sanitize_address(("", parseaddr(text)[1]), "utf-8")
    if address.startswith("=?") or "@" not in address:
        raise ValueError(f"{text!r} is not an ASCII e-mail address.")
    return address


def _as_text(text: str) -> str:
    """Python decodes "=?utf-8?q?=0A?=" in a header's value, which would smuggle in a line break."""
    return one_line(text).replace("=?", "= ?")
