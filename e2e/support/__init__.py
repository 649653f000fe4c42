"""What the suites share: clients, throw-away accounts and goods, and the mock's controls."""
