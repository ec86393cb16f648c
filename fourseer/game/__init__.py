"""The rules: boards, positions, notation and records."""
