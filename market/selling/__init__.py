"""The pages on which a seller writes and changes a listing, helped by search and trade."""
