"""Training on sampled neighbourhoods, and exact inference in blocks."""
