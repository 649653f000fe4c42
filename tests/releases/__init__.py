"""A store as each release left it, which every later release must be able to serve."""
