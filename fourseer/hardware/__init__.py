"""Cameras, pictures, videos, recordings, the window, speech and LEDs."""
