"""Fitting a profile to one set and camera, and measuring the reader."""
