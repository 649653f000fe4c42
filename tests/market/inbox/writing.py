from market.inbox.queries import thread_about
from market.inbox.services import send_message
from tests.market.samples import make_user


def write(listing, body="Is it free?", *, buyer="buyer", sender=None):
    thread = thread_about(listing, make_user(buyer))
    return send_message(thread=thread, sender=make_user(sender or buyer), body=body)
