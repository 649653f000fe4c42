"""How visitors reach the site: its public URL, HTTPS and the proxy in front."""

import http.client
from contextlib import closing
from urllib.parse import urlsplit

from chat.core.loopback import is_loopback
from parley import data_dir
from parley.config import Config
from parley.doctor.findings import (
    PATIENCE_SECONDS,
    SERVE,
    Finding,
    Findings,
    clause,
    fault,
    ok,
    warning,
)


def check_address(config: Config) -> Findings:
    url = urlsplit(config.public_url)
    served = data_dir.is_claimed(config.data_dir)
    if not served:
        yield warning(f"Nothing on this machine is serving {config.data_dir}.", f"{SERVE} does.")
    if "*" in config.allowed_hosts:
        text = "Any host name is accepted, so a stranger can choose where a password reset links."
        yield warning(text, "List the real names in PARLEY_ALLOWED_HOSTS.")
    if url.scheme == "https" and not config.trusted_proxies:
        yield fault(
            "PARLEY_PUBLIC_URL is https, which takes a proxy, but no proxy is trusted. All visitors"
            " then count as one address, and share its rate limits.",
            "Set PARLEY_TRUSTED_PROXIES=1, and have the proxy send X-Forwarded-For and"
            " X-Forwarded-Proto.",
        )
    elif url.scheme == "http" and not is_loopback(config.public_url):
        text = "PARLEY_PUBLIC_URL is http, so passwords travel in the clear."
        yield warning(text, "Put a proxy with HTTPS in front, and make the URL https.")
    elif not config.public_url and config.trusted_proxies:
        text = "A proxy is trusted, but the site has no public URL, so cookies are not HTTPS-only."
        yield warning(text, "Set PARLEY_PUBLIC_URL to the address that visitors use.")
    if served:
        yield _reached(config.public_url) if config.public_url else ok("The site is being served.")


def _reached(public_url: str) -> Finding:
    """Only a warning when it fails: some networks cannot reach their own public address."""
    url = urlsplit(public_url)
    kind = http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection
    advice = "Check the name's DNS record, its certificate, and the port that the proxy passes to."
    try:
        with closing(kind(url.netloc, timeout=PATIENCE_SECONDS)) as connection:
            connection.request("GET", "/healthz")
            response = connection.getresponse()
            if response.status == 200 and b'"alive"' in response.read(100):
                return ok(f"The site answers at {public_url}.")
    except (OSError, http.client.HTTPException) as error:
        return warning(f"{public_url} cannot be reached from here: {clause(error)}.", advice)
    return warning(
        f"What answers at {public_url} is not Parley (status {response.status}).", advice
    )
