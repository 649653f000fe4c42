"""Every kind of change to the look, as the browser computes it."""
