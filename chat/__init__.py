"""The chat: turns a visitor's message into actions on the market."""
