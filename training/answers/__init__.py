"""The recipe of the judge that tells whether a sentence of a listing answers a question."""
