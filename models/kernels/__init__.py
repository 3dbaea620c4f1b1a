"""Compiled CPU kernels. They take NumPy arrays and know nothing of torch or DGL."""
