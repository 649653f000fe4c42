"""Downloading a model and converting it to GGUF. Imports no Django."""
