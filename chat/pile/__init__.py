"""A seller pastes a list of things, and gets a draft for each."""
