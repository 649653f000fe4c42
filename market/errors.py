class Refused(Exception):
    """A request that the marketplace's rules do not allow. The message is for the visitor."""
