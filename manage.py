#!/usr/bin/env python
"""The `parley` command, from a checkout."""

from parley.cli import main

if __name__ == "__main__":
    main()
