"""`parley staging`: a site with a store of its own, whose hosted model is the mock."""
