"""Tasks: each owns its split, head, loss and metrics."""
