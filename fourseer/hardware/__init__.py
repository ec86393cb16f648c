"""Cameras, files, recordings and the window."""
