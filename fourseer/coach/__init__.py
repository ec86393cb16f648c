"""Explanations, review, practice and saved games."""
