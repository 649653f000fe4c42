"""People, visitors and sessions."""
