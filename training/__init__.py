"""Makes the shipped network and the tracker's parameters. Not installed."""
