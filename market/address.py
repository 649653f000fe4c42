"""Where a request came from, for the rate limits."""

import ipaddress

from django.conf import settings
from django.http import HttpRequest


def client_address(request: HttpRequest) -> str:
    """X-Forwarded-For is believed only as far back as the operator's own proxies."""
    hops = [*request.headers.get("X-Forwarded-For", "").split(","), request.META.get("REMOTE_ADDR")]
    text = str(hops[max(0, len(hops) - 1 - settings.PARLEY_TRUSTED_PROXIES)] or hops[-1]).strip()
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return str(hops[-1])
    if isinstance(address, ipaddress.IPv6Address) and not address.ipv4_mapped:
        # One household has a whole /64.
        return str(ipaddress.ip_network((int(address), 64), strict=False))
    return str(address)
