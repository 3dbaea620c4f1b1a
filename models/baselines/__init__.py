"""Simple methods that a graph model has to beat."""
