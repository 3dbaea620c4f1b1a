"""What `describe` measures of a graph."""
