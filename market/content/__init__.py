"""The operator's own words and choices: site name, pages, help answers and settings."""
