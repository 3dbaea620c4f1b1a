"""Methods that forecast a series on each node."""
