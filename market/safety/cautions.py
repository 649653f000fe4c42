"""What the reader of a message is warned of. The message is delivered all the same."""

import re

from django.conf import settings
from django.http.request import validate_host

from market.safety.phrases import phrase_list

_PAY = "send/pay/transfer/wire/zelle/venmo/paypal/cashapp/cash app"
_TELL = "send/sent/give/tell/read/share/forward/text/texted/enter/confirm/need/what"
ASKS = f"""
deposit: deposit, down payment, downpayment, holding fee, reservation fee, insurance fee
deposit: pay first, pay me first, payment first, money first, prepay, prepayment, advance payment
deposit: {_PAY}/payment + up front/upfront/in advance/to hold it/to reserve it/half now
deposit: western union, moneygram, wire transfer, wire me, wire the money, friends and family
code: verification code, confirmation code, security code, login code, sms code, one time code
code: digit code, google voice, otp, passcode + {_TELL}, your password, your pin
code: the code/that code/a code/your code + {_TELL}
card: gift card, giftcard, itunes card, steam card, google play card, prepaid card, cvv, cvc
card: card number, card details, card info, card information, your card, your credit card
card: your debit card, bank login, online banking details
"""
HARMLESS = """
bottle deposit, mineral deposit, calcium deposit, deposit box, error code, fault code, zip code,
a code reader, the code reader, the code for the gate, the code for the door, your card reader
"""
CAUTIONS = {
    "deposit": "This mentions paying in advance. Money sent before you have seen the item is not "
    "protected, and this site cannot get it back.",
    "code": "This mentions a code. Never pass on a code or a password: it can open your accounts.",
    "card": "This mentions a card. Never give card details here, or pay with gift cards.",
    "link": "This points away from this site. Do not sign in or pay there.",
}

_ENDINGS = "com|net|org|info|biz|io|co|ly|app|xyz|top|shop|site|online|link|click|ru|cn|uk|de"
# With a scheme, the host is what follows any user name. Without one, “thanks.see you” is no link.
_HOST = re.compile(
    r"https?://(?:[^\s/\\?#]*@)?([^\s/\\?#:,)]+)"
    rf"|(?<![\w./-])(www\.[\w.-]+|[\w.-]+\.(?:(?:{_ENDINGS})(?![\w-]|\.\w)|[a-z]{{2,}}(?=/\w)))",
    re.IGNORECASE,
)


def caution_for(text: str) -> str:
    """Empty for most messages."""
    kinds = [finding.reason for finding in phrase_list(ASKS, HARMLESS).find(text)]
    if _links_elsewhere(text):
        kinds.append("link")
    return " ".join(CAUTIONS[kind] for kind in kinds)


def _links_elsewhere(text: str) -> bool:
    own = [host for host in settings.ALLOWED_HOSTS if host != "*"]
    hosts = ((linked or bare).lower().rstrip(".") for linked, bare in _HOST.findall(text))
    return any(not validate_host(host, own) for host in hosts)
