"""What ./run does before the requirements exist, so it uses only the standard library."""
