about:
  summary: SortPooling, then convolutions along the order
  paper: Zhang et al., AAAI 2018
  reads: graph

_target_: runner.models.graph_level.dgcnn.DGCNN
dim: 32
layers: 3
dropout: 0.5
kept: 0.6
