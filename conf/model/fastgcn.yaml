about:
  summary: GCN with importance sampling of each layer
  paper: Chen, Ma and Xiao, ICLR 2018
  reads: graph

_target_: runner.models.gnn.fastgcn.FastGCN
dim: 64
layers: 2
dropout: 0
samples: 400
