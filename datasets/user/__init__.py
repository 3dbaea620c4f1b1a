"""Users' own graphs, from tables of edges and nodes."""
