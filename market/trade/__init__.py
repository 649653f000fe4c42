"""Orders, offers and reviews."""
