"""The engine: UCB1 search, the exact solver, the book and the advisor."""
