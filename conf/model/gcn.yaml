about:
  summary: Graph convolution
  paper: Kipf and Welling, ICLR 2017
  reads: graph

_target_: runner.models.gnn.gcn.GCN
dim: 64
layers: 2
dropout: 0.5
residual: false
norm: none
input_dropout: null  # null: as dropout
head: null  # linear: every layer is a hidden one, and a linear map follows
