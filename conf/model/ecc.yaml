about:
  summary: Filters made from the features of each edge
  paper: Simonovsky and Komodakis, CVPR 2017
  reads: edges

_target_: runner.models.graph_level.ecc.ECC
dim: 32
layers: 3
dropout: 0.05
edge_dim: 8
