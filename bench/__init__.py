"""Parley's local tier against other ways to run the same job. See docs/performance.md."""
