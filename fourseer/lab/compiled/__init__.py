"""The hot paths, written for Numba. All but the kernels also run as plain Python."""
