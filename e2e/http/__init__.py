"""Pages, accounts, listings, checkout and the agent API, without a browser."""
