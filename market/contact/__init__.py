"""The contact form, and the page on which staff read what it sends."""
