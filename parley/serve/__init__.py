"""`parley serve`: the processes of a site, and the supervisor that keeps them running."""
