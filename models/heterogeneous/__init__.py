"""Methods for graphs with several node or edge types."""
