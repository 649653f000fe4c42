"""Starts the mock, parks the site on it, and serves."""

import os
from contextlib import suppress

import django
from django.db import connections

from chat.hosted.mock import MockHosted
from chat.tiers import Question, TierUnavailable
from parley.config import load_env_file
from parley.serve.options import Options
from parley.serve.site import run_site
from parley.staging.environment import staging_environment
from parley.staging.options import build_parser


def main(arguments: list[str]) -> None:
    flags = build_parser().parse_args(arguments)
    load_env_file()
    # No quota at all, or the mock would take the chat over at midnight.
    with MockHosted(quota=0) as mock:
        environment = staging_environment(
            os.environ, data_dir=flags.data_dir, public_url=flags.public_url, mock_url=mock.url
        )
        os.environ.clear()
        os.environ.update(environment)
        run_site(Options(flags.host, flags.port, flags.no_demo), on_prepared=_open)


def _open(url: str) -> None:
    _park()
    url = os.environ.get("PARLEY_PUBLIC_URL", url)
    print(f"The staging store is {os.environ['PARLEY_DATA_DIR']}. The hosted mock is parked.")
    print(f"Check this site with: ./run test e2e --base-url {url}", flush=True)


def _park() -> None:
    """As it happens in earnest: a message meets the service's 429."""
    django.setup()
    from chat.hosted import tier
    from market.look import Look

    with suppress(TierUnavailable):
        tier.choose(Question("hello", Look()))
    connections.close_all()
