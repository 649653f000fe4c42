"""Listings from a file, and back into one.

`table` finds a file's header and rows, `shops` and `columns` say what they mean, `products` folds
variants, `items` checks each product, `matching` finds its listing and `store` saves it.
"""
