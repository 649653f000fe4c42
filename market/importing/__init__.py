"""Listings from a file, and back into one.

`opening` gives a file's sheets, `table` finds the header and rows, `shops` and `columns` say what
they mean, `products` folds variants, `items` checks each product, `matching` finds its listing and
`store` saves it.
"""
