"""Listings from a file, and back into one.

`files` gives a file's sheets. In `parsing`, `table` finds the header and rows, `shops` and
`columns` say what they mean, `products` folds variants and `items` checks each product. In
`services`, `matching` finds its listing and `importer` saves it.
"""
