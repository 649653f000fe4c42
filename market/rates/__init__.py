"""Limits on requests that leave no row of their own. For those that do, see `market.pace`."""
