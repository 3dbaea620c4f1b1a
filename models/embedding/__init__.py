"""Methods that learn node vectors from the graph alone."""
