"""Django's own mail, such as a password reset, leaves through the outbox too."""

from collections.abc import Sequence

from django.core.mail import EmailMessage
from django.core.mail.backends.base import BaseEmailBackend
from django.db import transaction

from market.notices.outbox import post


class OutboxBackend(BaseEmailBackend):
    """Carries the subject and the plain text, in a separate mail to each recipient."""

    @transaction.atomic
    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        for message in email_messages:
            if message.attachments:
                raise ValueError("The outbox does not carry attachments.")
            for address in message.recipients():
                post(address=address, subject=str(message.subject), body=str(message.body))
        return sum(bool(message.recipients()) for message in email_messages)
