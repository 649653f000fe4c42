"""Reports, the moderation queue and bans."""
