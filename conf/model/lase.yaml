about:
  summary: Gates and amplifies each neighbour by its edge's features
  paper: Li, Zhang and Song, IJCAI 2019
  reads: edge_features

_target_: runner.models.gnn.lase.LASE
variant: sage
dim: 64
layers: 2
dropout: 0.3
samples: null
sampler: gate
