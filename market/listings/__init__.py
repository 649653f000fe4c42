"""A listing: its life, its photos, its place and its pages."""
