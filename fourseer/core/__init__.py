"""What every other package shares: frames, errors and safe files."""
