"""Wiring: settings, root URLs and the `parley` command."""
