"""Journeys in a browser that need a site of their own: its mail, its admin or its restart."""
