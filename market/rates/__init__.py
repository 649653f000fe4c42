"""Limits of the kind "so many an hour"."""
