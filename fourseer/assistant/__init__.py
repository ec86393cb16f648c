"""The live loop and what it shows."""
