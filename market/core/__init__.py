"""What every feature needs. It knows none of them."""
