"""Connections to visitors and to model servers. Imports no Django."""
