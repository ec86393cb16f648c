"""Genetic programming of evaluation functions."""
