"""Reaching a server that may be on this machine, to which no proxy leads."""

import ssl
from typing import Any
from urllib.parse import urlsplit


def is_loopback(url: str) -> bool:
    return urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")


def client_options(url: str) -> dict[str, Any]:
    """For an httpx client of the server at `url`."""
    # Imported here because it is large, and most stores never call a server.
    import httpx2

    # Ignoring the environment's proxy would also ignore its certificates. Plain HTTP needs none,
    # and they are slow to read.
    is_plain = urlsplit(url).scheme == "http"
    trusted = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if is_plain else httpx2.create_ssl_context()
    return {"trust_env": not is_loopback(url), "verify": trusted}
