"""Methods that give a whole graph its output."""
