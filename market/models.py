"""The `market` label's models are in `accounts`, `listings` and `search`.

Its first migration names `new_token` by this path, and Django sends `post_migrate` only to an app
that has this module.
"""

import secrets


def new_token() -> str:
    return secrets.token_urlsafe(24)
