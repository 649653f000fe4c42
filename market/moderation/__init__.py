"""Held listings, reports, the moderation queue and bans."""
