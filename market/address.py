"""Where a request came from, for the rate limits."""

import ipaddress

from django.http import HttpRequest


def client_address(request: HttpRequest) -> str:
    """Behind the operator's proxies, middleware has already put the visitor's in REMOTE_ADDR."""
    text = str(request.META.get("REMOTE_ADDR", ""))
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return text
    if isinstance(address, ipaddress.IPv6Address) and not address.ipv4_mapped:
        # One household has a whole /64.
        return str(ipaddress.ip_network((int(address), 64), strict=False))
    return str(address)
