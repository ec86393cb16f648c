"""From pixels to settled positions."""
