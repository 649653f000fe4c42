"""The operator's own words: site name, page text and help answers."""
