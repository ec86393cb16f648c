"""Makes the network that finds the grid: `python -m training.finder`."""
