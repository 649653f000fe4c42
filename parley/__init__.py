"""Wiring: settings, root URLs and the `parley` command."""

__version__ = "0.1.0"
