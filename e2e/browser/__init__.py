"""The main journeys, in a browser."""
