"""Import, search and chat as the catalog grows."""
