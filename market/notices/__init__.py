"""E-mail notices, and the outbox that they leave through."""
