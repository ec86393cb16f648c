"""Renders boards in rooms, as pictures and as films, for the demo and for training."""
