"""Taking a paste in, making its drafts, and correcting them."""
