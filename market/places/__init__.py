"""The world's towns and postcodes, and people's words for them. Works offline."""

MAX_TOWN = 200
"""The longest name that is stored for a town or postcode."""
