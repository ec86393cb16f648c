"""The HTTP server behind the page."""
