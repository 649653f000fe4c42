"""One archive of everything in a store that cannot be rebuilt."""

MANIFEST = "parley.json"


class BackupError(Exception):
    """The message is one sentence for the operator."""
