"""The command line."""

import argparse
import os
import sys
from urllib.parse import urlsplit

from chat.core.loopback import is_loopback

DESCRIPTION = (
    "Serves a running site to an assistant as MCP tools, over standard input and output."
    " PARLEY_API_TOKEN is the token to act with. Without one, it can search and prepare checkouts."
)


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="parley mcp", description=DESCRIPTION)
    parser.add_argument(
        "--url", type=origin, default="http://127.0.0.1:8000", help="the site (%(default)s)"
    )
    url = parser.parse_args(arguments).url
    token = os.environ.get("PARLEY_API_TOKEN", "").strip()
    if token and not (token.startswith("parley_") and token.isascii() and token.isprintable()):
        parser.error(f"PARLEY_API_TOKEN is not a token. Make one at {url}/accounts/tokens/.")
    if token and url.startswith("http:") and not is_loopback(url):
        print(f"{url} is not HTTPS, so the token travels unencrypted.", file=sys.stderr)
    # Imported late, because the SDK takes a second to load.
    from parley.mcp.server import serve

    serve(url, token)


def origin(text: str) -> str:
    parts = urlsplit(text)
    is_bare = not parts.path.strip("/") and not parts.query and "@" not in parts.netloc
    if not (parts.scheme in ("http", "https") and parts.hostname and is_bare and parts.port != 0):
        raise argparse.ArgumentTypeError("give the site’s address, like https://shop.example.com")
    return f"{parts.scheme}://{parts.netloc}"
