"""Makes the network that reads the holes: `python -m training.discs`."""
