"""The Numba code: bitboards and the inner loops of the searches. Heavy to import."""
