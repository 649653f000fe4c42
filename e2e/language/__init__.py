"""Typed requests give the right actions."""
