"""What the chat is doing, for the operator."""
