"""People who get mail, and the mail that they got."""

import email
import email.policy

from allauth.account.models import EmailAddress

from market.jobs import send_mail
from market.notices.outbox import notify
from market.notices.transports import mail_folder
from tests.market.samples import make_user


def make_reader(name="buyer", *, confirmed=True):
    user = make_user(name)
    user.email = f"{name}@example.com"
    user.save()
    EmailAddress.objects.create(user=user, email=user.email, primary=True, verified=confirmed)
    return user


def tell(user, **fields):
    notice = {"kind": "orders", "subject": "Sold", "body": "It sold.", "path": "/orders/"}
    notify(user=user, **notice | fields)


def parsed(raw):
    return email.message_from_bytes(raw, policy=email.policy.default)


def sent_files():
    send_mail()
    return [parsed(file.read_bytes()) for file in sorted(mail_folder().glob("*"))]
