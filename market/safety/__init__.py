"""Reading what people write for signs of harm. It decides nothing, and stores nothing."""
