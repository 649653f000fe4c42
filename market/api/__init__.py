"""The REST API under /api/v1, and the tokens with which agents call it."""
