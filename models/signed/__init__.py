"""Methods for graphs with positive and negative edges."""
