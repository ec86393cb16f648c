"""The analysis board: a position with its variations, and the engine's view of it."""
