"""The local tier against other designs, and against variants of itself."""
