"""What search engines and shopping agents read: robots.txt, the sitemap, schema.org data."""
