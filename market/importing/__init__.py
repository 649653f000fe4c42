"""Listings from a CSV file: `table` reads the cells, `rows` checks them, `store` saves them."""
