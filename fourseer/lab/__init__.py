"""Classic and evolved agents, and the games, puzzles and tournaments that compare them."""
