"""The browser against a model that writes what the check tells it to."""
