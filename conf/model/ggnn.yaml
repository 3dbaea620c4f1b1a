about:
  summary: Messages into a GRU, with shared weights
  paper: Li et al., ICLR 2016
  reads: graph

_target_: runner.models.gnn.ggnn.GGNN
dim: 32
layers: 3
dropout: 0.5
