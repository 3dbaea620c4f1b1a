about:
  summary: Edge network, GRU and Set2Set
  paper: Gilmer et al., ICML 2017
  reads: edges

_target_: runner.models.graph_level.mpnn.MPNN
dim: 32
layers: 3
edge_dim: 8
