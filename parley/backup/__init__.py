"""One archive of everything in a store that cannot be rebuilt."""

from django.core.management.base import CommandError

MANIFEST = "parley.json"


class BackupError(CommandError):
    """The message is one sentence for the operator."""
