"""From a flattened board to evidence, and from evidence to the likeliest board."""
