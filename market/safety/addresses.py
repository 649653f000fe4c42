"""Knowing an e-mail address again without keeping it."""

from django.utils.crypto import salted_hmac

GMAIL = ("gmail.com", "googlemail.com")


def mailbox_digest(address: str) -> str:
    """The same in any case and with any +tag, and at Gmail with any dots."""
    name, _, domain = address.strip().casefold().rpartition("@")
    name = name.partition("+")[0]
    if domain in GMAIL:
        name, domain = name.replace(".", ""), GMAIL[0]
    return salted_hmac("market.safety.mailbox", f"{name}@{domain}", algorithm="sha256").hexdigest()
