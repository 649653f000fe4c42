"""Converting a span of what a visitor typed to words, a sum or a position. Imports no Django."""
