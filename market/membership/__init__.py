"""Signing up: consent to the terms, and invitations to a site that is for members only."""
